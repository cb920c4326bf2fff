using Microsoft.AspNetCore.Identity;
using Microsoft.Extensions.Options;

namespace TokenSigningBench.Tests.PooledLogins;

/// <summary>
/// Runs the same random requests on a stock application and a pooled one. Ours may only be stricter about lockout.
/// </summary>
public sealed class IdentityOracleTests
{
    private const string Password = "Correct-horse-1";
    private const string Strikes =
        "SELECT CASE WHEN LockoutEnd IS NULL THEN AccessFailedCount ELSE 100 END FROM AspNetUsers";

    private enum Act
    {
        RightPassword,
        WrongPassword,
        RightCode,
        WrongCode,
        ResetPassword,
        Unlock,
        WeakenHash,
        SwitchSecondFactor,
    }

    [Fact]
    public async Task It_behaves_as_Identity_does()
    {
        using IdentitySite stock = new(isPooled: false),
            pooled = new(isPooled: true);
        for (var seed = 0; seed < 40; seed++)
        {
            var random = new Random(seed);
            foreach (var site in new[] { stock, pooled })
            {
                site.Sql("DELETE FROM AspNetUsers");
                await site.RequestAsync(
                    (signIn, _) =>
                        signIn.UserManager.CreateAsync(
                            new(IdentitySite.Name) { Email = "a@example.com", EmailConfirmed = true },
                            Password
                        )
                );
            }

            for (var step = 0; step < 25; step++)
            {
                var act = (Act)random.Next(random.Next(2) == 0 ? 4 : 8);
                await CompareAsync(
                    stock,
                    pooled,
                    act,
                    anotherNodeSaves: random.Next(4) == 0,
                    $"seed {seed}, step {step}"
                );
            }
        }
    }

    private static async Task CompareAsync(
        IdentitySite stock,
        IdentitySite pooled,
        Act act,
        bool anotherNodeSaves,
        string where
    )
    {
        var (expected, seen) = (
            await RunAsync(stock, act, anotherNodeSaves),
            await RunAsync(pooled, act, anotherNodeSaves)
        );

        // Identity loses a failure that it cannot save, and we count it.
        var isStricter =
            anotherNodeSaves
            && act is Act.WrongPassword or Act.WrongCode
            && (long)pooled.Sql(Strikes)! > (long)stock.Sql(Strikes)!;
        if (!isStricter)
        {
            Assert.Equal($"{where}, {act}: {expected}", $"{where}, {act}: {seen}");
            return;
        }

        Assert.DoesNotContain("Succeeded", seen, StringComparison.Ordinal);
        await RunAsync(stock, Act.Unlock, anotherNodeSaves: false);
        await RunAsync(pooled, Act.Unlock, anotherNodeSaves: false);
    }

    private static async Task<string> RunAsync(IdentitySite site, Act act, bool anotherNodeSaves)
    {
        site.Observed.Clear();
        await site.RequestAsync(
            async (signIn, database) =>
            {
                var user = (await signIn.UserManager.FindByNameAsync(IdentitySite.Name))!;
                if (anotherNodeSaves)
                    site.Sql("UPDATE AspNetUsers SET ConcurrencyStamp = hex(randomblob(8))");

                var result = await ActAsync(signIn, user, act);
                site.Observed.Add($"{result}");
                if (result is not SignInResult { Succeeded: true })
                    return;

                // The application's own save, as of an audit row.
                database.Roles.Add(new($"{Guid.NewGuid()}"));
                site.Observed.Add(
                    $"saved: {(await Record.ExceptionAsync(() => database.SaveChangesAsync()))?.GetType().Name}"
                );
            }
        );
        var row = site.Sql(
            "SELECT AccessFailedCount || (LockoutEnd IS NULL) || TwoFactorEnabled || substr(PasswordHash, 1, 12) FROM AspNetUsers"
        );
        return string.Join("; ", [.. site.Observed, row]);
    }

    private static async Task<object> ActAsync(SignInManager<IdentityUser> signIn, IdentityUser user, Act act)
    {
        var users = signIn.UserManager;
        switch (act)
        {
            case Act.RightPassword or Act.WrongPassword:
                return await signIn.PasswordSignInAsync(
                    user,
                    act == Act.RightPassword ? Password : "wrong",
                    false,
                    lockoutOnFailure: true
                );
            case Act.RightCode or Act.WrongCode:
                var code = act == Act.RightCode ? await users.GenerateTwoFactorTokenAsync(user, "Email") : "wrong";
                return await signIn.TwoFactorSignInAsync("Email", code, false, false);
            case Act.ResetPassword:
                return await users.ResetPasswordAsync(
                    user,
                    await users.GeneratePasswordResetTokenAsync(user),
                    Password
                );
            case Act.Unlock:
                await users.SetLockoutEndDateAsync(user, null);
                return await users.ResetAccessFailedCountAsync(user);
            case Act.WeakenHash:
                user.PasswordHash = new PasswordHasher<IdentityUser>(
                    Options.Create(new PasswordHasherOptions { IterationCount = 40 })
                ).HashPassword(user, Password);
                return await users.UpdateAsync(user);
            default:
                return await users.SetTwoFactorEnabledAsync(user, !user.TwoFactorEnabled);
        }
    }
}

using static System.Net.HttpStatusCode;
using static TokenSigningBench.Tests.PooledLogins.PooledShop;

namespace TokenSigningBench.Tests.PooledLogins;

public sealed class LockoutTests
{
    private const int MaxFailedAccessAttempts = 5;
    private const int MostChecks = MaxFailedAccessAttempts + 15;

    // Other tests share the cores, and refusals are not the subject here.
    private static readonly string[] Patient = ["--Pool:MaxWait", "00:02:00", "--Users", "3"];

    [Theory]
    [InlineData("false")]
    [InlineData("true")]
    public async Task A_burst_of_guesses_locks_the_account_and_right_logins_still_succeed(string hasOwnManager)
    {
        await using var shop = await StartAsync([.. Patient, "--OwnManager", hasOwnManager]);

        await AssertLockedByAsync(shop, "user1@example.com", guesses: 400, apart: TimeSpan.FromMilliseconds(5));
        await AssertLockedByAsync(shop, "user2@example.com", guesses: 200, apart: TimeSpan.Zero);

        // The typing mistake gives each of the thirty a count to reset.
        Assert.Equal(Unauthorized, await shop.LogInAsync(Alice, "a typo"));
        Assert.All(await AtOnce(30, _ => shop.LogInAsync(Alice, Password)), status => Assert.Equal(OK, status));
        Assert.Equal((0, 2), await shop.CountsAsync() is var counts ? (counts.Failures, counts.Locked) : default);

        // Failures that overlap are all counted.
        await AtOnce(MaxFailedAccessAttempts - 1, guess => shop.LogInAsync(Alice, $"guess {guess}"));
        Assert.Equal(MaxFailedAccessAttempts - 1, (await shop.CountsAsync()).Failures);
    }

    [Fact]
    public async Task A_login_without_lockout_locks_nobody()
    {
        await using var shop = await StartAsync([.. Patient, "--Iterations", "10000"]);

        Assert.All(
            await AtOnce(60, guess => shop.EnterAsync(Alice, $"guess {guess}")),
            status => Assert.Equal(OK, status)
        );

        Assert.Equal(Redirect, await shop.EnterAsync(Alice, Password));
        Assert.Equal(new(Waiting: 0, Checked: 61, Failures: 0, Locked: 0), await shop.CountsAsync());
    }

    [Fact]
    public void The_docs_show_the_members_of_the_manager_that_is_tested()
    {
        static string Read(string path) => string.Concat(File.ReadAllText(Path.Combine(Peer.Repository, path)).Split());
        var manager = Read("tests/apps/IdentityApp/Hashing/ShopUserManager.cs");

        Assert.Contains(
            manager[manager.IndexOf("protectedoverride", StringComparison.Ordinal)..^1],
            Read("docs/fast-pbkdf2.md")
        );
    }

    private static async Task AssertLockedByAsync(PooledShop shop, string user, int guesses, TimeSpan apart)
    {
        var before = await shop.CountsAsync();
        var burst = AtOnce(
            guesses,
            async guess =>
            {
                await Task.Delay(apart * guess);
                return await shop.LogInAsync(user, $"guess {guess}");
            }
        );

        // The right password comes late. PasswordGuardTests has one that read the user before the lockout.
        await shop.UntilAsync(counts => counts.Checked >= before.Checked + MostChecks || counts.Locked > before.Locked);
        Assert.Equal(Unauthorized, await shop.LogInAsync(user, Password));
        Assert.All(await burst, status => Assert.Equal(Unauthorized, status));

        var after = await shop.CountsAsync();
        Assert.InRange(after.Checked - before.Checked, MaxFailedAccessAttempts, MostChecks);
        Assert.Equal(before.Locked + 1, after.Locked);
    }
}

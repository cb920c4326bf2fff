using Microsoft.AspNetCore.Identity;
using Microsoft.Extensions.Options;

namespace IdentityApp;

/// <summary>
/// Fills a new database with alice@example.com, and user1@example.com and so on. All have the same password.
/// </summary>
internal static class Seed
{
    // Version 3, SHA-512, 2,147,483,647 iterations and a salt of 16 bytes. It would take too long to compute, so it
    // fits no password.
    private static readonly string EndlessHash = Convert.ToBase64String([
        .. Convert.FromHexString("01000000027FFFFFFF00000010"),
        .. new byte[48],
    ]);

    public static async Task RunAsync(IServiceProvider services, int moreUsers)
    {
        await using var scope = services.CreateAsyncScope();
        var database = scope.ServiceProvider.GetRequiredService<ShopDbContext>();
        if (!await database.Database.EnsureCreatedAsync())
            return;

        var iterations = services.GetRequiredService<IOptions<PasswordHasherOptions>>().Value.IterationCount;
        var hash =
            iterations == int.MaxValue
                ? EndlessHash
                : scope
                    .ServiceProvider.GetRequiredService<IPasswordHasher<IdentityUser>>()
                    .HashPassword(new(), "alice-password");
        var names = Enumerable
            .Range(1, moreUsers)
            .Select(number => $"user{number}@example.com")
            .Prepend("alice@example.com");
        database.Users.AddRange(
            names.Select(name => new IdentityUser(name)
            {
                NormalizedUserName = name.ToUpperInvariant(),
                Email = name,
                NormalizedEmail = name.ToUpperInvariant(),
                PasswordHash = hash,
                LockoutEnabled = true,
                TwoFactorEnabled = services.GetService<Faults.SlowAuthenticator>() is not null,
            })
        );
        await database.SaveChangesAsync();
    }
}

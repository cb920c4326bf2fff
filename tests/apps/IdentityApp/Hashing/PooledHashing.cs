using Microsoft.AspNetCore.Identity;
using Microsoft.EntityFrameworkCore;
using TokenSigningBench.Pbkdf2;

namespace IdentityApp.Hashing;

internal static class PooledHashing
{
    public static void AddPooledHashing(this IdentityBuilder identity, IConfiguration settings)
    {
        identity.AddFastPasswordHashing();
        identity.Services.Configure<Pbkdf2PoolOptions>(settings.GetSection("Pool"));
        if (settings.GetValue<bool>("CountChecks"))
            identity.Services.AddScoped<IPasswordHasher<IdentityUser>, CountingHasher>();
        if (settings.GetValue<bool>("OwnManager"))
            identity.AddOwnManager();
    }

    /// <summary>What a test needs to know of the checks and the accounts.</summary>
    public static void MapProbes(this WebApplication app) =>
        app.MapGet(
            "/checks",
            async (ShopDbContext database) =>
                new
                {
                    CountingHasher.Waiting,
                    CountingHasher.Checked,
                    Failures = await database.Users.SumAsync(user => user.AccessFailedCount),
                    Locked = await database.Users.CountAsync(user => user.LockoutEnd != null),
                }
        );

    private static void AddOwnManager(this IdentityBuilder identity) => identity.AddUserManager<ShopUserManager>();
}

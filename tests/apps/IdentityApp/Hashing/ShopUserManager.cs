using Microsoft.AspNetCore.Identity;
using Microsoft.Extensions.Options;
using TokenSigningBench.Pbkdf2.Identity;

namespace IdentityApp.Hashing;

/// <summary>A manager whose base class belongs to a library, as in ABP or Orchard. The docs show its members.</summary>
internal sealed class ShopUserManager(
    IUserStore<IdentityUser> users,
    IOptions<IdentityOptions> options,
    IPasswordHasher<IdentityUser> hasher,
    IEnumerable<IUserValidator<IdentityUser>> userValidators,
    IEnumerable<IPasswordValidator<IdentityUser>> passwordValidators,
    ILookupNormalizer normalizer,
    IdentityErrorDescriber errors,
    IServiceProvider services,
    ILogger<ShopUserManager> logger,
    PasswordGuard<IdentityUser> guard
)
    : AspNetUserManager<IdentityUser>(
        users,
        options,
        hasher,
        userValidators,
        passwordValidators,
        normalizer,
        errors,
        services,
        logger
    )
{
    protected override Task<PasswordVerificationResult> VerifyPasswordAsync(
        IUserPasswordStore<IdentityUser> store,
        IdentityUser user,
        string password
    ) => guard.VerifyPasswordAsync(PasswordHasher, store, user, password);

    public override Task<IdentityResult> AccessFailedAsync(IdentityUser user) =>
        guard.AccessFailedAsync(Store, Options.Lockout, user, base.AccessFailedAsync);

    public override Task<IdentityResult> ResetAccessFailedCountAsync(IdentityUser user) =>
        guard.ResetAccessFailedCountAsync(Store, user, base.ResetAccessFailedCountAsync);

    public override async Task<bool> IsLockedOutAsync(IdentityUser user) =>
        guard.FoundLockedOut(user) || await base.IsLockedOutAsync(user);

    public override async Task<IdentityUser?> FindByNameAsync(string userName) =>
        await base.FindByNameAsync(userName) ?? await guard.UnknownNameAsync();
}

using Microsoft.AspNetCore.Identity;
using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Logging;
using Microsoft.Extensions.Options;

namespace TokenSigningBench.Pbkdf2.Identity;

/// <summary>
/// Identity's user manager, except that a <see cref="PasswordGuard{TUser}"/> checks passwords and counts failures.
/// An application's own manager can derive from it, with the same constructor.
/// </summary>
/// <typeparam name="TUser">The application's user type.</typeparam>
public class PooledUserManager<TUser> : UserManager<TUser>
    where TUser : class
{
    private readonly PasswordGuard<TUser> _guard;

    /// <inheritdoc/>
    public PooledUserManager(
        IUserStore<TUser> store,
        IOptions<IdentityOptions> optionsAccessor,
        IPasswordHasher<TUser> passwordHasher,
        IEnumerable<IUserValidator<TUser>> userValidators,
        IEnumerable<IPasswordValidator<TUser>> passwordValidators,
        ILookupNormalizer keyNormalizer,
        IdentityErrorDescriber errors,
        IServiceProvider services,
        ILogger<UserManager<TUser>> logger
    )
        : base(
            store,
            optionsAccessor,
            passwordHasher,
            userValidators,
            passwordValidators,
            keyNormalizer,
            errors,
            services,
            logger
        ) => _guard = services?.GetService<PasswordGuard<TUser>>() ?? new(services);

    /// <inheritdoc/>
    public override async Task<TUser?> FindByNameAsync(string userName) =>
        await base.FindByNameAsync(userName) ?? await _guard.UnknownNameAsync();

    /// <inheritdoc/>
    public override async Task<bool> IsLockedOutAsync(TUser user) =>
        _guard.FoundLockedOut(user) || await base.IsLockedOutAsync(user);

    /// <inheritdoc/>
    public override Task<IdentityResult> AccessFailedAsync(TUser user) =>
        _guard.AccessFailedAsync(Store, Options.Lockout, user, base.AccessFailedAsync);

    /// <inheritdoc/>
    public override Task<IdentityResult> ResetAccessFailedCountAsync(TUser user) =>
        _guard.ResetAccessFailedCountAsync(Store, user, base.ResetAccessFailedCountAsync);

    /// <inheritdoc/>
    protected override Task<PasswordVerificationResult> VerifyPasswordAsync(
        IUserPasswordStore<TUser> store,
        TUser user,
        string password
    ) => _guard.VerifyPasswordAsync(PasswordHasher, store, user, password);

    /// <inheritdoc/>
    protected override void Dispose(bool disposing)
    {
        if (disposing)
            _guard.Dispose();
        base.Dispose(disposing);
    }
}

using Microsoft.AspNetCore.Identity;
using Microsoft.Extensions.Logging;
using Microsoft.Extensions.Options;

namespace TokenSigningBench.Pbkdf2.Identity;

/// <summary>
/// Identity's user manager, except that it awaits the check of a password if the hasher is an
/// <see cref="IAsyncPasswordHasher{TUser}"/>. An application's own manager can derive from it, with the same constructor.
/// </summary>
/// <typeparam name="TUser">The application's user type.</typeparam>
public class PooledUserManager<TUser> : UserManager<TUser>
    where TUser : class
{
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
        : base(store, optionsAccessor, passwordHasher, userValidators, passwordValidators, keyNormalizer, errors, services, logger) { }

    /// <inheritdoc/>
    protected override async Task<PasswordVerificationResult> VerifyPasswordAsync(
        IUserPasswordStore<TUser> store,
        TUser user,
        string password
    )
    {
        if (PasswordHasher is not IAsyncPasswordHasher<TUser> hasher)
            return await base.VerifyPasswordAsync(store, user, password).ConfigureAwait(false);

        return await store.GetPasswordHashAsync(user, CancellationToken).ConfigureAwait(false) is { } hash
            ? await hasher.VerifyHashedPasswordAsync(user, hash, password, CancellationToken).ConfigureAwait(false)
            : PasswordVerificationResult.Failed;
    }
}

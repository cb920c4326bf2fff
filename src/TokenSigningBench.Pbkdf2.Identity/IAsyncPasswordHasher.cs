using Microsoft.AspNetCore.Identity;

namespace TokenSigningBench.Pbkdf2.Identity;

/// <summary>
/// A hasher that can check a password without holding a thread. <see cref="PooledUserManager{TUser}"/> looks for it.
/// </summary>
/// <typeparam name="TUser">The application's user type.</typeparam>
public interface IAsyncPasswordHasher<TUser> : IPasswordHasher<TUser>
    where TUser : class
{
    /// <summary>Gives the verdict of <see cref="IPasswordHasher{TUser}.VerifyHashedPassword"/>.</summary>
    /// <param name="user">The user whose password it is.</param>
    /// <param name="hashedPassword">The stored hash.</param>
    /// <param name="providedPassword">The password to check.</param>
    /// <param name="cancellationToken">Abandons the check.</param>
    Task<PasswordVerificationResult> VerifyHashedPasswordAsync(
        TUser user,
        string hashedPassword,
        string providedPassword,
        CancellationToken cancellationToken = default
    );
}

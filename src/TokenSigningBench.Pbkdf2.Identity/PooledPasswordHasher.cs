using Microsoft.AspNetCore.Identity;
using Microsoft.Extensions.Options;

namespace TokenSigningBench.Pbkdf2.Identity;

/// <summary>A <see cref="FastPasswordHasher{TUser}"/> whose asynchronous checks share a <see cref="Pbkdf2Pool"/>.</summary>
/// <typeparam name="TUser">The application's user type.</typeparam>
/// <param name="pool">The process's pool.</param>
/// <param name="optionsAccessor">The compatibility mode and iteration count; Identity's defaults if null.</param>
public sealed class PooledPasswordHasher<TUser>(Pbkdf2Pool pool, IOptions<PasswordHasherOptions>? optionsAccessor = null)
    : IAsyncPasswordHasher<TUser>
    where TUser : class
{
    private readonly FastPasswordHasher<TUser> _single = new(optionsAccessor);

    /// <inheritdoc/>
    public string HashPassword(TUser user, string password) => _single.HashPassword(user, password);

    /// <inheritdoc/>
    public PasswordVerificationResult VerifyHashedPassword(TUser user, string hashedPassword, string providedPassword) =>
        _single.VerifyHashedPassword(user, hashedPassword, providedPassword);

    /// <inheritdoc/>
    /// <exception cref="Pbkdf2PoolFullException">The pool is full. That is no verdict, so it counts toward no lockout.</exception>
    public async Task<PasswordVerificationResult> VerifyHashedPasswordAsync(
        TUser user,
        string hashedPassword,
        string providedPassword,
        CancellationToken cancellationToken = default
    )
    {
        ArgumentNullException.ThrowIfNull(hashedPassword);
        ArgumentNullException.ThrowIfNull(providedPassword);

        if (StoredHash.Read(Convert.FromBase64String(hashedPassword)) is not { } hash)
            return PasswordVerificationResult.Failed;

        try
        {
            var deriving = pool.DeriveAsync(
                providedPassword,
                hash.Salt,
                hash.Iterations,
                hash.Algorithm,
                hash.Subkey.Length,
                cancellationToken
            );
            return _single.Judge(hash, await deriving.ConfigureAwait(false));
        }
        catch (Exception error) when (hash.IsMismatch(error))
        {
            return PasswordVerificationResult.Failed;
        }
    }
}

using System.Security.Cryptography;
using Microsoft.AspNetCore.Identity;
using Microsoft.Extensions.Options;

namespace TokenSigningBench.Pbkdf2.Identity;

/// <summary>
/// Gives the hashes and verdicts of <see cref="PasswordHasher{TUser}"/>, computed by <see cref="FastPbkdf2"/>.
/// </summary>
/// <typeparam name="TUser">The application's user type.</typeparam>
public sealed class FastPasswordHasher<TUser> : IPasswordHasher<TUser>
    where TUser : class
{
    private readonly bool _writesV2;
    private readonly int _iterations;

    /// <summary>Creates a hasher with Identity's options.</summary>
    /// <param name="optionsAccessor">The compatibility mode and iteration count; Identity's defaults if null.</param>
    /// <exception cref="InvalidOperationException">Identity's own hasher refuses the options.</exception>
    public FastPasswordHasher(IOptions<PasswordHasherOptions>? optionsAccessor = null)
    {
        // Identity's constructor judges the options, so that the two hashers can never differ on them.
        _ = new PasswordHasher<TUser>(optionsAccessor);

        var options = optionsAccessor?.Value ?? new PasswordHasherOptions();
        _writesV2 = options.CompatibilityMode == PasswordHasherCompatibilityMode.IdentityV2;
        _iterations = _writesV2 ? 0 : options.IterationCount;
    }

    /// <inheritdoc/>
    public string HashPassword(TUser user, string password)
    {
        ArgumentNullException.ThrowIfNull(password);

        var hash = NewHash();
        FastPbkdf2.Pbkdf2(password, hash.Salt, hash.Subkey, hash.Iterations, hash.Algorithm);
        return Convert.ToBase64String(hash.Bytes);
    }

    /// <inheritdoc/>
    /// <exception cref="FormatException"><paramref name="hashedPassword"/> is not base64.</exception>
    public PasswordVerificationResult VerifyHashedPassword(TUser user, string hashedPassword, string providedPassword)
    {
        ArgumentNullException.ThrowIfNull(hashedPassword);
        ArgumentNullException.ThrowIfNull(providedPassword);

        if (StoredHash.Read(Convert.FromBase64String(hashedPassword)) is not { } hash)
            return PasswordVerificationResult.Failed;

        try
        {
            return Judge(
                hash,
                FastPbkdf2.Pbkdf2(providedPassword, hash.Salt, hash.Iterations, hash.Algorithm, hash.Subkey.Length)
            );
        }
        catch (Exception error) when (hash.IsMismatch(error))
        {
            return PasswordVerificationResult.Failed;
        }
    }

    /// <summary>A hash of the configured cost, with a new salt and no subkey yet.</summary>
    internal StoredHash NewHash() => _writesV2 ? StoredHash.NewV2() : StoredHash.NewV3(_iterations);

    /// <summary>Gives Identity's verdict, and wipes what was derived.</summary>
    internal PasswordVerificationResult Judge(StoredHash hash, byte[] derived)
    {
        var matches = CryptographicOperations.FixedTimeEquals(derived, hash.Subkey);
        CryptographicOperations.ZeroMemory(derived);
        if (!matches)
            return PasswordVerificationResult.Failed;

        var isOutdated = hash.IsV2
            ? !_writesV2
            : hash.Iterations < _iterations || hash.Algorithm != HashAlgorithmName.SHA512;
        return isOutdated ? PasswordVerificationResult.SuccessRehashNeeded : PasswordVerificationResult.Success;
    }
}

using System.Buffers;
using System.Security.Cryptography;
using System.Text;
using System.Text.Unicode;

namespace TokenSigningBench.Pbkdf2;

/// <summary>
/// PBKDF2 (RFC 8018, section 5.2) with the bytes and the exceptions of <see cref="Rfc2898DeriveBytes"/>, in less time.
/// Every member is thread-safe.
/// </summary>
public static class FastPbkdf2
{
    private const int StackPasswordBytes = 256;
    private const string Forced = "The framework was forced.";

    /// <summary>
    /// Gives the reason whenever work is sent to the framework from now on, as when a self-test fails. For logging.
    /// </summary>
    public static event Action<string>? FellBack
    {
        add => Fallback.Reported += value;
        remove => Fallback.Reported -= value;
    }

    /// <summary>
    /// Sends every derivation to the framework. It starts out true if the environment variable
    /// <c>TSB_PBKDF2_FORCE_FRAMEWORK</c> is <c>1</c> or <c>true</c>.
    /// </summary>
    public static bool ForceFramework
    {
        get;
        set
        {
            field = value;
            if (value)
                Fallback.Report(Forced);
        }
    } = Environment.GetEnvironmentVariable("TSB_PBKDF2_FORCE_FRAMEWORK")?.ToUpperInvariant() is "1" or "TRUE";

    /// <summary>
    /// Why everything goes to the framework (it was forced, FIPS mode, a failed self-test), or null if it does not.
    /// </summary>
    public static string? FallbackReason => ForceFramework ? Forced : Fallback.Reason;

    /// <summary>Tells which path derivations of an ordinary iteration count take on this machine.</summary>
    /// <param name="hashAlgorithm">The hash to use with HMAC.</param>
    /// <param name="blocks">
    /// How many blocks of output are derived together: a batch's size, for keys no longer than the hash.
    /// </param>
    public static Pbkdf2Path GetPath(HashAlgorithmName hashAlgorithm, int blocks = 1)
    {
        ArgumentOutOfRangeException.ThrowIfNegativeOrZero(blocks);
        return EngineFor(hashAlgorithm)?.PathFor(blocks) ?? Pbkdf2Path.Framework;
    }

    /// <inheritdoc cref="Rfc2898DeriveBytes.Pbkdf2(byte[], byte[], int, HashAlgorithmName, int)"/>
    public static byte[] Pbkdf2(
        byte[] password,
        byte[] salt,
        int iterations,
        HashAlgorithmName hashAlgorithm,
        int outputLength
    )
    {
        ArgumentNullException.ThrowIfNull(password);
        ArgumentNullException.ThrowIfNull(salt);
        return Pbkdf2(password.AsSpan(), salt.AsSpan(), iterations, hashAlgorithm, outputLength);
    }

    /// <inheritdoc cref="Rfc2898DeriveBytes.Pbkdf2(string, byte[], int, HashAlgorithmName, int)"/>
    public static byte[] Pbkdf2(
        string password,
        byte[] salt,
        int iterations,
        HashAlgorithmName hashAlgorithm,
        int outputLength
    )
    {
        ArgumentNullException.ThrowIfNull(password);
        ArgumentNullException.ThrowIfNull(salt);
        return Pbkdf2(password.AsSpan(), salt.AsSpan(), iterations, hashAlgorithm, outputLength);
    }

    /// <inheritdoc cref="Rfc2898DeriveBytes.Pbkdf2(ReadOnlySpan{byte}, ReadOnlySpan{byte}, int, HashAlgorithmName, int)"/>
    public static byte[] Pbkdf2(
        ReadOnlySpan<byte> password,
        ReadOnlySpan<byte> salt,
        int iterations,
        HashAlgorithmName hashAlgorithm,
        int outputLength
    )
    {
        // Here and below, the framework gets every bad argument, so that the exception is its own.
        if (outputLength < 0 || iterations <= 0)
            return Rfc2898DeriveBytes.Pbkdf2(password, salt, iterations, hashAlgorithm, outputLength);

        var result = new byte[outputLength];
        Pbkdf2(password, salt, result, iterations, hashAlgorithm);
        return result;
    }

    /// <inheritdoc cref="Rfc2898DeriveBytes.Pbkdf2(ReadOnlySpan{char}, ReadOnlySpan{byte}, int, HashAlgorithmName, int)"/>
    public static byte[] Pbkdf2(
        ReadOnlySpan<char> password,
        ReadOnlySpan<byte> salt,
        int iterations,
        HashAlgorithmName hashAlgorithm,
        int outputLength
    )
    {
        if (outputLength < 0 || iterations <= 0)
            return Rfc2898DeriveBytes.Pbkdf2(password, salt, iterations, hashAlgorithm, outputLength);

        var result = new byte[outputLength];
        Pbkdf2(password, salt, result, iterations, hashAlgorithm);
        return result;
    }

    /// <inheritdoc cref="Rfc2898DeriveBytes.Pbkdf2(ReadOnlySpan{byte}, ReadOnlySpan{byte}, Span{byte}, int, HashAlgorithmName)"/>
    public static void Pbkdf2(
        ReadOnlySpan<byte> password,
        ReadOnlySpan<byte> salt,
        Span<byte> destination,
        int iterations,
        HashAlgorithmName hashAlgorithm
    )
    {
        if (iterations > 0 && EngineFor(hashAlgorithm) is { } engine)
            engine.Derive(new Batch(new Derivation(password, salt, iterations, destination)));
        else
            Rfc2898DeriveBytes.Pbkdf2(password, salt, destination, iterations, hashAlgorithm);
    }

    /// <inheritdoc cref="Rfc2898DeriveBytes.Pbkdf2(ReadOnlySpan{char}, ReadOnlySpan{byte}, Span{byte}, int, HashAlgorithmName)"/>
    public static void Pbkdf2(
        ReadOnlySpan<char> password,
        ReadOnlySpan<byte> salt,
        Span<byte> destination,
        int iterations,
        HashAlgorithmName hashAlgorithm
    )
    {
        var length = Encoding.UTF8.GetByteCount(password);
        var rented = length > StackPasswordBytes ? ArrayPool<byte>.Shared.Rent(length) : null;
        var utf8 = (rented is null ? stackalloc byte[StackPasswordBytes] : rented)[..length];
        try
        {
            if (Utf8.FromUtf16(password, utf8, out _, out _, replaceInvalidSequences: false) == OperationStatus.Done)
                Pbkdf2(utf8, salt, destination, iterations, hashAlgorithm);
            else
                Rfc2898DeriveBytes.Pbkdf2(password, salt, destination, iterations, hashAlgorithm);
        }
        finally
        {
            CryptographicOperations.ZeroMemory(utf8);
            if (rented is not null)
                ArrayPool<byte>.Shared.Return(rented);
        }
    }

    /// <summary>Computes independent derivations side by side, in SIMD lanes on the calling thread.</summary>
    /// <param name="requests">The derivations. Their iteration counts and lengths may differ.</param>
    /// <param name="hashAlgorithm">The hash to use with HMAC.</param>
    /// <exception cref="ArgumentOutOfRangeException">
    /// An iteration count is not positive. Nothing has been written.
    /// </exception>
    /// <exception cref="ArgumentException"><paramref name="hashAlgorithm"/> has no name.</exception>
    /// <exception cref="CryptographicException">
    /// The framework does not support <paramref name="hashAlgorithm"/>.
    /// </exception>
    public static void DeriveMany(ReadOnlySpan<Pbkdf2Request> requests, HashAlgorithmName hashAlgorithm)
    {
        for (var i = 0; i < requests.Length; i++)
        {
            if (requests[i].Iterations <= 0)
            {
                throw new ArgumentOutOfRangeException(
                    nameof(requests),
                    requests[i].Iterations,
                    $"Request {i} must have at least one iteration."
                );
            }
        }

        if (EngineFor(hashAlgorithm) is { } engine)
        {
            engine.Derive(new Batch(requests));
            return;
        }

        // An empty batch has its hash checked too.
        Rfc2898DeriveBytes.Pbkdf2(ReadOnlySpan<byte>.Empty, [], [], 1, hashAlgorithm);
        foreach (var request in requests)
        {
            Rfc2898DeriveBytes.Pbkdf2(
                request.Password.Span,
                request.Salt.Span,
                request.Destination.Span,
                request.Iterations,
                hashAlgorithm
            );
        }
    }

    internal static Engine? EngineFor(HashAlgorithmName hashAlgorithm) =>
        FallbackReason is null ? Engine.For(hashAlgorithm) : null;
}

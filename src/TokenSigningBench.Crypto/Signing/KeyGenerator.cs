using System.Security.Cryptography;

namespace TokenSigningBench.Crypto.Signing;

/// <summary>Makes new keys with the platform's generator.</summary>
public static class KeyGenerator
{
    public static RSA CreateRsa(int bits)
    {
        var rsa = RSA.Create(bits);

        // The search for primes waits for first use. It belongs here, not in whatever is timed or cancelled next.
        _ = rsa.ExportParameters(includePrivateParameters: false);
        return rsa;
    }

    /// <summary>
    /// The search for primes cannot be interrupted, so it gets a background thread that may be abandoned.
    /// </summary>
    public static Task<RSA> CreateRsaAsync(int bits, CancellationToken cancellation) =>
        Task
            .Factory.StartNew(
                () => CreateRsa(bits),
                cancellation,
                TaskCreationOptions.LongRunning,
                TaskScheduler.Default
            )
            .WaitAsync(cancellation);

    public static ECDsa CreateEcdsa(int bits) => ECDsa.Create(Curve(bits));

    public static ECCurve Curve(int bits) =>
        bits switch
        {
            256 => ECCurve.NamedCurves.nistP256,
            384 => ECCurve.NamedCurves.nistP384,
            521 => ECCurve.NamedCurves.nistP521,
            _ => throw new InputException($"JWS has no curve of {bits} bits. Use P-256, P-384 or P-521."),
        };
}

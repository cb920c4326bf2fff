using System.Security.Cryptography;
using Org.BouncyCastle.Asn1.Pkcs;
using Org.BouncyCastle.Math;
using Org.BouncyCastle.Security;

namespace TokenSigningBench.Crypto.Signing;

/// <summary>
/// RSA keys for timing only, built from published throwaway primes: they protect nothing. A signature costs the same
/// with any key of a size, and generating one of 8,192 bits can take a minute.
/// </summary>
public static class StandInKeys
{
    public static IReadOnlyList<int> Sizes { get; } = [2048, 3072, 4096, 8192];

    /// <summary>The size from which another's time is best extrapolated.</summary>
    public static int Nearest(int bits) => Sizes.MinBy(size => Math.Abs(Math.Log((double)size / bits)));

    /// <summary>Another key of the same kind; for RSA, of the nearest size.</summary>
    public static SigningKey For(SigningAlgorithm algorithm, KeySpec spec) =>
        spec.Type == KeyTypes.Rsa ? SigningKey.From(Create(Nearest(spec.Bits))) : algorithm.CreateKey(spec);

    public static RSA Create(int bits)
    {
        // Never null: the project file embeds it.
        using var reader = new StreamReader(
            typeof(StandInKeys).Assembly.GetManifestResourceStream(typeof(StandInKeys), "ThrowawayPrimes.txt")!
        );
        var primes = reader
            .ReadToEnd()
            .Split('\n')
            .Where(line => line.StartsWith($"{bits} ", StringComparison.Ordinal))
            .Select(line => new BigInteger(line.Split(' ')[1].Trim(), 16))
            .ToArray();
        var (p, q, e) = (primes[0], primes[1], BigInteger.ValueOf(65537));
        var (p1, q1) = (p.Subtract(BigInteger.One), q.Subtract(BigInteger.One));
        var d = e.ModInverse(p1.Multiply(q1));

        // BouncyCastle's own key class tests the modulus, which takes seconds for 8,192 bits.
        var key = new RsaPrivateKeyStructure(p.Multiply(q), e, d, p, q, d.Mod(p1), d.Mod(q1), q.ModInverse(p));
        return RSA.Create(DotNetUtilities.ToRSAParameters(key));
    }
}

using System.Security.Cryptography;
using Org.BouncyCastle.Asn1;
using Org.BouncyCastle.Asn1.Nist;
using Org.BouncyCastle.Asn1.Pkcs;
using Org.BouncyCastle.Asn1.Sec;
using Org.BouncyCastle.Asn1.X509;
using Org.BouncyCastle.Asn1.X9;
using Org.BouncyCastle.Crypto.Parameters;
using Org.BouncyCastle.Math;
using Org.BouncyCastle.Security;
using Org.BouncyCastle.Utilities;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Audit.Inputs.Der;

/// <summary>Says what kind of key some key material is.</summary>
internal static class KeyMaterial
{
    // PKCS #1's RSAPrivateKey has nine members before its list of further primes.
    private const int TwoPrimeMembers = 9;

    /// <summary>RSA's private numbers in the order of PKCS #1, as .NET's RSAParameters names them.</summary>
    public static IReadOnlyList<string> DotNetSecrets { get; } = ["D", "P", "Q", "DP", "DQ", "InverseQ"];

    public static BigInteger Unsigned(byte[]? bigEndian) => new(sign: 1, bigEndian ?? throw new FormatException());

    public static KeySpec RsaOf(int bits) =>
        bits is >= 256 and <= KeySpec.MaximumRsaBits
            ? KeySpec.Rsa(bits)
            : throw new InputException(
                $"It has an RSA key of {Format.Whole(bits)} bits, "
                    + $"and the limits are 256 and {Format.Whole(KeySpec.MaximumRsaBits)}."
            );

    public static FoundKey Rsa(BigInteger modulus, BigInteger exponent) =>
        new(RsaOf(modulus.BitLength))
        {
            Public = modulus.ToByteArrayUnsigned(),
            Exponent = exponent.SignValue > 0 ? exponent.ToByteArrayUnsigned() : throw new FormatException(),
        };

    /// <param name="secrets">
    /// In the order of PKCS #1. A key may have d without the other five, and the platform cannot import that.
    /// </param>
    public static FoundKey Rsa(byte[]? modulus, byte[]? exponent, IEnumerable<byte[]?> secrets)
    {
        var (n, e) = (Unsigned(modulus), Unsigned(exponent));
        return secrets.OfType<byte[]>().Select(Unsigned).ToList() is [var d, var p, var q, var dp, var dq, var inverseQ]
            ? TwoPrimeRsa(new(n, e, d, p, q, dp, dq, inverseQ))
            : Rsa(n, e) with
            {
                HasPrivateKey = secrets.First() is not null,
            };
    }

    /// <summary>
    /// PKCS #1's RSAPrivateKey (RFC 8017, appendix A.1.2). Bouncy Castle reads only the form with two primes.
    /// </summary>
    public static FoundKey Rsa(Asn1Sequence key) =>
        key.Count > TwoPrimeMembers
        && key.ToArray()
            is [DerInteger, DerInteger modulus, DerInteger exponent, .., Asn1Sequence { Count: > 0 } others]
            ? MultiPrimeRsa(modulus.PositiveValue, exponent.PositiveValue, others.Count)
            : TwoPrimeRsa(RsaPrivateKeyStructure.GetInstance(key));

    public static FoundKey MultiPrimeRsa(BigInteger modulus, BigInteger exponent, int furtherPrimes) =>
        Rsa(modulus, exponent) with
        {
            HasPrivateKey = true,
            Primes = FoundKey.UsualPrimes + furtherPrimes,
        };

    private static FoundKey TwoPrimeRsa(RsaPrivateKeyStructure numbers)
    {
        return WithPrivate(Rsa(numbers.Modulus, numbers.PublicExponent), Load);

        SigningKey Load()
        {
            var rsa = RSA.Create();
            rsa.ImportRSAPrivateKey(numbers.GetDerEncoded(), out _);
            return SigningKey.From(rsa);
        }
    }

    /// <summary>From the private scalar alone, as Java leaves the public point out.</summary>
    public static FoundKey Ec(DerObjectIdentifier? curve, BigInteger scalar)
    {
        var spec = Curve(curve);
        var point = ECNamedCurveTable.GetByOid(curve).G.Multiply(scalar).GetEncoded(compressed: false);
        var key = new FoundKey(spec) { HasPrivateKey = true, Public = point };
        return SigningAlgorithms.All.Any(algorithm => algorithm.Accepts(spec))
            ? WithPrivate(
                key,
                () => SigningKey.From(Ecdsa(spec, point, BigIntegers.AsUnsignedByteArray(point.Length / 2, scalar)))
            )
            : key;
    }

    /// <param name="point">Uncompressed (SEC 1): the byte 4, then X and Y.</param>
    public static ECDsa Ecdsa(KeySpec spec, byte[] point, byte[]? secret)
    {
        var middle = 1 + (point.Length / 2);
        var q = new ECPoint { X = point[1..middle], Y = point[middle..] };
        return ECDsa.Create(
            new ECParameters
            {
                Curve = KeyGenerator.Curve(spec.Bits),
                Q = q,
                D = secret,
            }
        );
    }

    /// <summary>A curve by any of its names: <c>P-256</c>, <c>prime256v1</c>.</summary>
    public static KeySpec Curve(string? name) =>
        name switch
        {
            "Ed25519" => SigningAlgorithms.Get(name).DefaultKey,
            "Ed448" => KeySpec.Ed448,
            "X25519" => new("x25519", "X25519", KeyTypes.Okp, 256, 128),
            _ => Curve(name is null ? null : ECNamedCurveTable.GetOid(name)),
        };

    public static FoundKey FromPublic(SubjectPublicKeyInfo info)
    {
        var algorithm = info.Algorithm.Algorithm;
        var bytes = info.PublicKey.GetBytes();
        if (IsRsa(algorithm))
        {
            var numbers = RsaPublicKeyStructure.GetInstance(bytes);
            return Rsa(numbers.Modulus, numbers.PublicExponent);
        }

        var curve = info.Algorithm.Parameters as DerObjectIdentifier;
        return algorithm.Equals(X9ObjectIdentifiers.IdECPublicKey)
            ? new(Curve(curve))
            {
                Public = ECNamedCurveTable.GetByOid(curve).Curve.DecodePoint(bytes).GetEncoded(compressed: false),
            }
            : new(Other(algorithm)) { Public = bytes };
    }

    public static FoundKey FromPrivate(PrivateKeyInfo info)
    {
        var algorithm = info.PrivateKeyAlgorithm.Algorithm;
        var curve = info.PrivateKeyAlgorithm.Parameters as DerObjectIdentifier;
        if (IsRsa(algorithm))
            return Rsa(Asn1Sequence.GetInstance(info.ParsePrivateKey()));
        if (algorithm.Equals(X9ObjectIdentifiers.IdECPublicKey))
            return Ec(curve, ECPrivateKeyStructure.GetInstance(info.ParsePrivateKey()).GetKey());

        return new(Other(algorithm))
        {
            HasPrivateKey = true,
            Public = PrivateKeyFactory.CreateKey(info) switch
            {
                Ed25519PrivateKeyParameters key => key.GeneratePublicKey().GetEncoded(),
                Ed448PrivateKeyParameters key => key.GeneratePublicKey().GetEncoded(),
                MLDsaPrivateKeyParameters key => key.GetPublicKeyEncoded(),
                _ => null,
            },
        };
    }

    // Imports the private key once now, so that a damaged one is an error of reading and not of timing.
    private static FoundKey WithPrivate(FoundKey key, Func<SigningKey> load)
    {
        load().Dispose();
        return key with { HasPrivateKey = true, Load = load };
    }

    private static bool IsRsa(DerObjectIdentifier algorithm) =>
        algorithm.Equals(PkcsObjectIdentifiers.RsaEncryption) || algorithm.Equals(PkcsObjectIdentifiers.IdRsassaPss);

    public static KeySpec Curve(DerObjectIdentifier? oid)
    {
        var bits =
            (oid is null ? null : ECNamedCurveTable.GetByOid(oid))?.Curve.FieldSize
            ?? throw new InputException(
                "It has a key on a curve that is unknown, or is given by its parameters. "
                    + "JWS uses P-256, P-384 and P-521."
            );
        var name = ECNamedCurveTable.GetName(oid);
        var isNistPrime = NistNamedCurves.GetName(oid) is ['P', ..];
        return isNistPrime ? KeySpec.Ec(bits) : KeySpec.Ec(bits) with { Name = $"ec-{name}", DisplayName = name };
    }

    // RFC 8410, and FIPS 204's identifiers.
    private static KeySpec Other(DerObjectIdentifier algorithm) =>
        algorithm.Id switch
        {
            "1.3.101.112" => Curve("Ed25519"),
            "1.3.101.113" => Curve("Ed448"),
            "2.16.840.1.101.3.4.3.17" => SigningAlgorithms.Get("ML-DSA-44").DefaultKey,
            "2.16.840.1.101.3.4.3.18" => SigningAlgorithms.Get("ML-DSA-65").DefaultKey,
            "2.16.840.1.101.3.4.3.19" => SigningAlgorithms.Get("ML-DSA-87").DefaultKey,
            _ => throw new InputException(
                "It has a kind of key that no JWS algorithm signs with, such as DSA. Use RSA, ECDSA, Ed25519 or ML-DSA."
            ),
        };
}

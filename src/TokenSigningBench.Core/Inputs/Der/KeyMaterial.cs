using System.Security.Cryptography;
using Org.BouncyCastle.Asn1;
using Org.BouncyCastle.Asn1.EdEC;
using Org.BouncyCastle.Asn1.Nist;
using Org.BouncyCastle.Asn1.Pkcs;
using Org.BouncyCastle.Asn1.Sec;
using Org.BouncyCastle.Asn1.X509;
using Org.BouncyCastle.Asn1.X9;
using Org.BouncyCastle.Crypto.Parameters;
using Org.BouncyCastle.Security;
using TokenSigningBench.Core.Signing;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Inputs.Der;

/// <summary>Says what kind of key some key material is.</summary>
internal static class KeyMaterial
{
    public static FoundKey Rsa(byte[] modulus, byte[] exponent)
    {
        var trimmed = modulus.AsSpan().TrimStart((byte)0).ToArray();
        var bits = trimmed.Length == 0 ? 0 : (trimmed.Length * 8) - byte.LeadingZeroCount(trimmed[0]);
        return bits is >= 256 and <= KeySpec.MaximumRsaBits && exponent.Length > 0
            ? new(KeySpec.Rsa(bits)) { Public = trimmed, Exponent = exponent }
            : throw new InputException(
                $"It has an RSA key of {Format.Whole(bits)} bits, and the limits are 256 and {Format.Whole(KeySpec.MaximumRsaBits)}."
            );
    }

    /// <summary>Imports the private key once now, so that a damaged one is an error of reading and not of timing.</summary>
    public static FoundKey WithPrivate(FoundKey key, Func<SigningKey> load)
    {
        load().Dispose();
        return key with { HasPrivateKey = true, Load = load };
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
        var (algorithm, bytes) = (info.Algorithm.Algorithm, info.PublicKey.GetBytes());
        if (IsRsa(algorithm) && RsaPublicKeyStructure.GetInstance(bytes) is var rsa)
            return Rsa(rsa.Modulus.ToByteArrayUnsigned(), rsa.PublicExponent.ToByteArrayUnsigned());
        return algorithm.Equals(X9ObjectIdentifiers.IdECPublicKey) && info.Algorithm.Parameters as DerObjectIdentifier is var curve
            ? new(Curve(curve)) { Public = ECNamedCurveTable.GetByOid(curve).Curve.DecodePoint(bytes).GetEncoded(compressed: false) }
            : new(Other(algorithm)) { Public = bytes };
    }

    public static FoundKey FromPrivate(PrivateKeyInfo info)
    {
        var algorithm = info.PrivateKeyAlgorithm.Algorithm;
        if (IsRsa(algorithm))
        {
            var numbers = RsaPrivateKeyStructure.GetInstance(info.ParsePrivateKey());
            return WithPrivate(
                Rsa(numbers.Modulus.ToByteArrayUnsigned(), numbers.PublicExponent.ToByteArrayUnsigned()),
                () =>
                {
                    var rsa = RSA.Create();
                    rsa.ImportRSAPrivateKey(numbers.GetDerEncoded(), out _);
                    return SigningKey.From(rsa);
                }
            );
        }

        if (algorithm.Equals(X9ObjectIdentifiers.IdECPublicKey))
        {
            return Ec(
                info.PrivateKeyAlgorithm.Parameters as DerObjectIdentifier,
                ECPrivateKeyStructure.GetInstance(info.ParsePrivateKey()).GetKey()
            );
        }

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

    /// <summary>From the private scalar alone, as Java leaves the public point out.</summary>
    public static FoundKey Ec(DerObjectIdentifier? curve, Org.BouncyCastle.Math.BigInteger scalar)
    {
        var key = new FoundKey(Curve(curve))
        {
            HasPrivateKey = true,
            Public = ECNamedCurveTable.GetByOid(curve).G.Multiply(scalar).GetEncoded(compressed: false),
        };
        var size = key.Public.Length / 2;
        return !SigningAlgorithms.All.Any(algorithm => algorithm.Accepts(key.Spec))
            ? key
            : WithPrivate(
                key,
                () =>
                    SigningKey.From(
                        ECDsa.Create(
                            new ECParameters
                            {
                                Curve = KeyGenerator.Curve(key.Spec.Bits),
                                D = Org.BouncyCastle.Utilities.BigIntegers.AsUnsignedByteArray(size, scalar),
                                Q = new() { X = key.Public[1..(1 + size)], Y = key.Public[(1 + size)..] },
                            }
                        )
                    )
            );
    }

    private static bool IsRsa(DerObjectIdentifier algorithm) =>
        algorithm.Equals(PkcsObjectIdentifiers.RsaEncryption) || algorithm.Equals(PkcsObjectIdentifiers.IdRsassaPss);

    private static KeySpec Curve(DerObjectIdentifier? oid)
    {
        var bits =
            (oid is null ? null : ECNamedCurveTable.GetByOid(oid))?.Curve.FieldSize
            ?? throw new InputException(
                "It has a key on a curve that is unknown, or is given by its parameters. JWS uses P-256, P-384 and P-521."
            );
        var name = ECNamedCurveTable.GetName(oid);
        return NistNamedCurves.GetName(oid) is ['P', ..]
            ? KeySpec.Ec(bits)
            : KeySpec.Ec(bits) with
            {
                Name = $"ec-{name}",
                DisplayName = name,
            };
    }

    private static KeySpec Other(DerObjectIdentifier algorithm) =>
        algorithm.Equals(EdECObjectIdentifiers.id_Ed25519) ? Curve("Ed25519")
        : algorithm.Equals(EdECObjectIdentifiers.id_Ed448) ? Curve("Ed448")
        : algorithm.Equals(NistObjectIdentifiers.id_ml_dsa_44) ? SigningAlgorithms.Get("ML-DSA-44").DefaultKey
        : algorithm.Equals(NistObjectIdentifiers.id_ml_dsa_65) ? SigningAlgorithms.Get("ML-DSA-65").DefaultKey
        : algorithm.Equals(NistObjectIdentifiers.id_ml_dsa_87) ? SigningAlgorithms.Get("ML-DSA-87").DefaultKey
        : throw new InputException(
            "It has a kind of key that no JWS algorithm signs with, such as DSA. Use RSA, ECDSA, Ed25519 or ML-DSA."
        );
}

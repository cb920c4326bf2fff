using System.Security.Cryptography;
using System.Text.Json;
using TokenSigningBench.Core.Inputs.Der;
using TokenSigningBench.Core.Inputs.TextFiles;
using TokenSigningBench.Core.Servers;
using TokenSigningBench.Core.Signing;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Inputs.JsonFiles;

/// <summary>Keys in JSON: a JWK (RFC 7517), IdentityServer's <c>tempkey.rsa</c>, and Duende's key files.</summary>
internal static class JsonKeyReader
{
    public static bool TryRead(JsonElement json, InputContents contents)
    {
        Func<IEnumerable<FoundKey>>? read =
            json.Text("kty") is not null ? () => [Jwk(json, contents)]
            : json.Member("Parameters", anyCase: true).Text("Modulus", anyCase: true) is not null ? () => Container(json, contents)
            : json.Text("DataProtected", anyCase: true) is not null && json.Text("Data", anyCase: true) is not null
                ? () => KeyFile(json, contents)
            : null;
        if (read is not null)
            contents.Try(() => DerReader.Guard(() => read().ToList()).ForEach(contents.Add));
        return read is not null;
    }

    private static FoundKey Jwk(JsonElement jwk, InputContents contents)
    {
        byte[]? Optional(string name) => Base64Text.Decode(jwk.Text(name));
        byte[] Required(string name) => Optional(name) ?? throw new InputException($"It is damaged: a JWK has no valid '{name}'.");

        var algorithm = jwk.Text("alg");
        var key = jwk.Text("kty") switch
        {
            KeyTypes.Rsa => Rsa(
                KeyMaterial.Rsa(Required("n"), Required("e")),
                [Optional("d"), Optional("p"), Optional("q"), Optional("dp"), Optional("dq"), Optional("qi")]
            ),
            KeyTypes.Ec when Optional("d") is { } d => KeyMaterial.Ec(
                Org.BouncyCastle.Asn1.X9.ECNamedCurveTable.GetOid(jwk.Text("crv")),
                new(1, d)
            ),
            KeyTypes.Ec when KeyMaterial.Curve(jwk.Text("crv")) is var curve => new(curve)
            {
                Public = [4, .. Padded(Required("x"), (curve.Bits + 7) / 8), .. Padded(Required("y"), (curve.Bits + 7) / 8)],
            },
            KeyTypes.Okp => new(KeyMaterial.Curve(jwk.Text("crv"))) { Public = Required("x"), HasPrivateKey = Optional("d") is not null },
            KeyTypes.Akp when SigningAlgorithms.Find(algorithm) is { } known => new(known.DefaultKey)
            {
                Public = Required("pub"),
                HasPrivateKey = Optional("priv") is not null,
            },
            KeyTypes.Symmetric => new(KeySpec.Symmetric(Required("k").Length * 8)) { HasPrivateKey = true },
            _ => throw new InputException("It has a JWK of an unknown key type. The known ones are RSA, EC, OKP, AKP and oct."),
        };

        var encrypts = jwk.Text("use") is { } use
            ? use == FoundKey.ForEncryption
            : algorithm is not null
                && (algorithm.StartsWith("RSA", StringComparison.Ordinal) || algorithm.StartsWith("ECDH", StringComparison.Ordinal));
        CertificateFacts? certificate = null;
        if (Optional("x5c") is { } der)
            contents.Try(() => certificate = DerReader.Keys(der, contents).FirstOrDefault()?.Certificate);
        if (Path.GetFileName(contents.Name) == "tempkey.jwk")
            contents.Clues.Add(new(DuendeProfile.Instance, "tempkey.jwk is IdentityServer's developer key"));
        return key.Named(jwk.Text("kid"), algorithm) with
        {
            Use = encrypts ? FoundKey.ForEncryption : FoundKey.ForSigning,
            Certificate = certificate,
        };
    }

    // Duende's FileSystemKeyStore and its Keys table.
    private static IEnumerable<FoundKey> KeyFile(JsonElement file, InputContents contents) =>
        file.Text("DataProtected", anyCase: true) is "false" or "0"
            ? Container(file.Member("Data", anyCase: true).Nested(), contents)
            : throw new InputException(
                "It is a Duende key under data protection, which only the server can open. "
                    + "Give its JWKS instead: /.well-known/openid-configuration/jwks"
            );

    // Duende's key containers and tempkey.rsa, which are .NET's parameter structures as they serialise.
    private static IEnumerable<FoundKey> Container(JsonElement container, InputContents contents)
    {
        var (parameters, algorithm) = (container.Member("Parameters", anyCase: true), container.Text("Algorithm", anyCase: true));
        byte[]? Part(string name) => Base64Text.Decode(parameters.Text(name, anyCase: true) ?? container.Text(name, anyCase: true));

        contents.Clues.Add(new(DuendeProfile.Instance, "there is an IdentityServer key file"));
        IEnumerable<FoundKey> keys =
            Part("CertificateRawData") is { } pfx ? DerReader.Keys(pfx, contents).Select(key => key with { Pfx = null })
            : Part("Modulus") is { } modulus
                ?
                [
                    Rsa(
                        KeyMaterial.Rsa(modulus, Part("Exponent")!),
                        [Part("D"), Part("P"), Part("Q"), Part("DP"), Part("DQ"), Part("InverseQ")]
                    ),
                ]
            :
            [
                KeyMaterial.Ec(
                    Org.BouncyCastle.Asn1.Nist.NistNamedCurves.GetOid(SigningAlgorithms.Find(algorithm)!.DefaultKey.DisplayName),
                    new(1, Part("D"))
                ),
            ];
        return keys.Select(key => key.Named(container.Text("Id", anyCase: true) ?? container.Text("KeyId", anyCase: true), algorithm));
    }

    // A JWK may hold d without the other five, and the platform cannot import that.
    private static FoundKey Rsa(FoundKey key, byte[]?[] secret)
    {
        if (secret is not [{ } d, { } p, { } q, { } dp, { } dq, { } inverseQ])
            return key with { HasPrivateKey = secret[0] is not null };

        var half = (key.Public!.Length + 1) / 2;
        return KeyMaterial.WithPrivate(
            key,
            () =>
                SigningKey.From(
                    RSA.Create(
                        new RSAParameters
                        {
                            Modulus = key.Public,
                            Exponent = key.Exponent,
                            D = Padded(d, key.Public.Length),
                            P = Padded(p, half),
                            Q = Padded(q, half),
                            DP = Padded(dp, half),
                            DQ = Padded(dq, half),
                            InverseQ = Padded(inverseQ, half),
                        }
                    )
                )
        );
    }

    private static byte[] Padded(byte[] number, int length) =>
        Org.BouncyCastle.Utilities.BigIntegers.AsUnsignedByteArray(length, new(1, number));
}

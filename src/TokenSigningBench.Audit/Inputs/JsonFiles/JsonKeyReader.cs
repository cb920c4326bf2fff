using System.Text.Json;
using Org.BouncyCastle.Asn1.Nist;
using Org.BouncyCastle.Asn1.X9;
using Org.BouncyCastle.Utilities;
using TokenSigningBench.Audit.Inputs.Der;
using TokenSigningBench.Audit.Inputs.TextFiles;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Audit.Inputs.JsonFiles;

/// <summary>Keys in JSON: a JWK (RFC 7517), IdentityServer's <c>tempkey.rsa</c>, and Duende's key files.</summary>
internal static class JsonKeyReader
{
    public const string UnderDataProtection =
        "It is a Duende key under data protection, which only the server can open. "
        + "Give its JWKS instead: /.well-known/openid-configuration/jwks";

    // RSA's private numbers in the order of PKCS #1.
    private static readonly string[] JwkSecrets = ["d", "p", "q", "dp", "dq", "qi"];

    public static bool TryRead(JsonElement json, InputContents contents)
    {
        Func<List<FoundKey>> read;
        if (json.Text("kty") is not null)
            read = () => [Jwk(json, contents)];
        else if (IsContainer(json))
            read = () => Container(json, contents);
        else if (json.Text("DataProtected", anyCase: true) is not null && json.Text("Data", anyCase: true) is not null)
            read = () => KeyFile(json, contents);
        else
            return false;

        contents.Try(() => DerReader.Guard(read).ForEach(contents.Add));
        return true;
    }

    private static bool IsContainer(JsonElement json) =>
        json.Member("Parameters", anyCase: true).Text("Modulus", anyCase: true) is not null
        || (
            json.Text("Algorithm", anyCase: true) is not null
            && (json.Text("CertificateRawData", anyCase: true) ?? json.Text("D", anyCase: true)) is not null
        );

    private static FoundKey Jwk(JsonElement jwk, InputContents contents)
    {
        byte[]? Optional(string name) => Base64Text.Decode(jwk.Text(name));
        byte[] Required(string name) =>
            Optional(name) ?? throw new InputException($"It is damaged: a JWK has no valid '{name}'.");

        var algorithm = jwk.Text("alg");
        var curve = jwk.Text("crv");
        var key = jwk.Text("kty") switch
        {
            KeyTypes.Rsa when jwk.Member("oth").Items().Count() is > 0 and var others => KeyMaterial.MultiPrimeRsa(
                KeyMaterial.Unsigned(Required("n")),
                KeyMaterial.Unsigned(Required("e")),
                others
            ),
            KeyTypes.Rsa => KeyMaterial.Rsa(Required("n"), Required("e"), JwkSecrets.Select(Optional)),
            KeyTypes.Ec when Optional("d") is { } d => KeyMaterial.Ec(
                ECNamedCurveTable.GetOid(curve),
                KeyMaterial.Unsigned(d)
            ),
            KeyTypes.Ec => EcPublic(KeyMaterial.Curve(curve), Required("x"), Required("y")),
            KeyTypes.Okp => new(KeyMaterial.Curve(curve))
            {
                Public = Required("x"),
                HasPrivateKey = Optional("d") is not null,
            },
            KeyTypes.Akp when SigningAlgorithms.Find(algorithm) is { } known => new(known.DefaultKey)
            {
                Public = Required("pub"),
                HasPrivateKey = Optional("priv") is not null,
            },
            KeyTypes.Symmetric => new(KeySpec.Symmetric(Required("k").Length * 8)) { HasPrivateKey = true },
            _ => throw new InputException(
                "It has a JWK of an unknown key type. The known ones are RSA, EC, OKP, AKP and oct."
            ),
        };

        var encrypts = jwk.Text("use") is { } use
            ? use == FoundKey.ForEncryption
            : algorithm is not null
                && (
                    algorithm.StartsWith("RSA", StringComparison.Ordinal)
                    || algorithm.StartsWith("ECDH", StringComparison.Ordinal)
                );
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
    private static List<FoundKey> KeyFile(JsonElement file, InputContents contents) =>
        file.Text("DataProtected", anyCase: true)?.ToUpperInvariant() is "FALSE" or "F" or "0"
            ? Container(file.Member("Data", anyCase: true).Nested(), contents)
            : throw new InputException(UnderDataProtection);

    // Duende's key containers and tempkey.rsa, which are .NET's parameter structures as they serialise.
    private static List<FoundKey> Container(JsonElement container, InputContents contents)
    {
        var parameters = container.Member("Parameters", anyCase: true);
        var algorithm = container.Text("Algorithm", anyCase: true);
        var id = container.Text("Id", anyCase: true) ?? container.Text("KeyId", anyCase: true);
        byte[]? Part(string name) =>
            Base64Text.Decode(parameters.Text(name, anyCase: true) ?? container.Text(name, anyCase: true));

        contents.Clues.Add(new(DuendeProfile.Instance, "there is an IdentityServer key file"));
        if (Part("CertificateRawData") is { } pfx)
            return [.. DerReader.Keys(pfx, contents).Select(key => key.Named(id, algorithm) with { Pfx = null })];
        if (Part("Modulus") is { } modulus)
        {
            return
            [
                KeyMaterial.Rsa(modulus, Part("Exponent"), KeyMaterial.DotNetSecrets.Select(Part)).Named(id, algorithm),
            ];
        }

        // An EC key's curve is told only by its algorithm.
        var curve = NistNamedCurves.GetOid(
            SigningAlgorithms.Find(algorithm)?.DefaultKey.DisplayName ?? throw new FormatException()
        );
        return [KeyMaterial.Ec(curve, KeyMaterial.Unsigned(Part("D"))).Named(id, algorithm)];
    }

    // Some writers drop a coordinate's leading zeros.
    private static FoundKey EcPublic(KeySpec curve, byte[] x, byte[] y)
    {
        byte[] Padded(byte[] coordinate) =>
            BigIntegers.AsUnsignedByteArray((curve.Bits + 7) / 8, KeyMaterial.Unsigned(coordinate));
        return new(curve) { Public = [4, .. Padded(x), .. Padded(y)] };
    }
}

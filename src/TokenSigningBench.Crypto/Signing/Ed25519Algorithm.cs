using NSec.Cryptography;

namespace TokenSigningBench.Crypto.Signing;

/// <summary>
/// Ed25519 (RFC 8032), under the name that RFC 9864 gives it in place of <c>EdDSA</c>. Neither .NET nor IdentityModel
/// has it.
/// </summary>
public sealed class Ed25519Algorithm() : SigningAlgorithm("Ed25519", new("ed25519", "Ed25519", KeyTypes.Okp, 256, 128))
{
    public override string Library => "libsodium";

    public override SigningKey CreateKey(KeySpec spec)
    {
        var ed25519 = SignatureAlgorithm.Ed25519;
        var key = Key.Create(ed25519);
        var raw = new RawSecurityKey(
            Name,
            key.PublicKey.Export(KeyBlobFormat.RawPublicKey),
            data => ed25519.Sign(key, data),
            (data, signature) => ed25519.Verify(key.PublicKey, data, signature)
        );
        return new(spec, raw, key);
    }
}

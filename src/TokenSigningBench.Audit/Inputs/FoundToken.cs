using System.Security.Cryptography;
using System.Text;
using Org.BouncyCastle.Math.EC.Rfc8032;
using TokenSigningBench.Audit.Inputs.Der;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Audit.Inputs;

/// <summary>A signed token. Its claims are not kept: they are the user's.</summary>
/// <param name="Key">The kind of key that its algorithm and signature imply.</param>
/// <param name="IsHybrid">It came from the authorize endpoint beside a code.</param>
public sealed record FoundToken(
    string Source,
    string Algorithm,
    string? KeyId,
    KeySpec Key,
    string SignedPart,
    byte[] Signature,
    bool IsHybrid
)
{
    /// <summary>Whether a public key could settle who signed it.</summary>
    public bool IsCheckable => Key.Type is KeyTypes.Rsa or KeyTypes.Ec || Key.Name == "ed25519";

    public bool IsSignedBy(FoundKey key)
    {
        if (key.Public is not { } bytes || key.Spec.Type != Key.Type || !IsCheckable)
            return false;

        var data = Encoding.ASCII.GetBytes(SignedPart);
        var hash = new HashAlgorithmName($"SHA{Algorithm[^3..]}");
        try
        {
            if (Key.Type == KeyTypes.Okp)
            {
                return bytes.Length == Ed25519.PublicKeySize
                    && Ed25519.Verify(Signature, 0, bytes, 0, data, 0, data.Length);
            }
            if (Key.Type == KeyTypes.Rsa)
            {
                using var rsa = RSA.Create(new RSAParameters { Modulus = bytes, Exponent = key.Exponent });
                return rsa.VerifyData(
                    data,
                    Signature,
                    hash,
                    Algorithm[0] == 'P' ? RSASignaturePadding.Pss : RSASignaturePadding.Pkcs1
                );
            }

            using var ecdsa = KeyMaterial.Ecdsa(key.Spec, bytes, secret: null);
            return ecdsa.VerifyData(data, Signature, hash);
        }
        catch (Exception error)
            when (error is CryptographicException or InputException or PlatformNotSupportedException)
        {
            // A key that the platform refuses has signed nothing that a client would accept.
            return false;
        }
    }
}

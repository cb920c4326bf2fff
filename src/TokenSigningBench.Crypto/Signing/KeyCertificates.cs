using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using Org.BouncyCastle.Security;
using RsassaPssParameters = Org.BouncyCastle.Asn1.Pkcs.RsassaPssParameters;
using X509CertificateStructure = Org.BouncyCastle.Asn1.X509.X509CertificateStructure;

namespace TokenSigningBench.Crypto.Signing;

/// <summary>Makes and loads the self-signed certificates that carry a token key.</summary>
public static class KeyCertificates
{
    public const string ThrowawayPassword = "notsecure";

    /// <summary>A server whose clock is behind would refuse a certificate that starts now.</summary>
    public static readonly TimeSpan ClockSkew = TimeSpan.FromHours(1);

    /// <summary>Keeps the key off the disk. macOS cannot, and throws if asked to.</summary>
    public static X509KeyStorageFlags InMemory =>
        OperatingSystem.IsMacOS() ? X509KeyStorageFlags.DefaultKeySet : X509KeyStorageFlags.EphemeralKeySet;

    public static X509Certificate2 SelfSign(
        AsymmetricAlgorithm key,
        X500DistinguishedName subject,
        HashAlgorithmName hash,
        X509KeyUsageFlags usage,
        DateTimeOffset now,
        TimeSpan lifetime
    )
    {
        var request = key is RSA rsa
            ? new CertificateRequest(subject, rsa, hash, RSASignaturePadding.Pkcs1)
            : new CertificateRequest(subject, (ECDsa)key, hash);
        request.CertificateExtensions.Add(X509BasicConstraintsExtension.CreateForEndEntity(critical: true));
        request.CertificateExtensions.Add(new X509KeyUsageExtension(usage, critical: true));
        request.CertificateExtensions.Add(new X509SubjectKeyIdentifierExtension(request.PublicKey, critical: false));
        return request.CreateSelfSigned(now - ClockSkew, now + lifetime);
    }

    /// <summary>
    /// The key in an ordinary PFX under <see cref="ThrowawayPassword"/>, for timing a load. It must stay in memory.
    /// </summary>
    public static byte[] ThrowawayPfx(AsymmetricAlgorithm key)
    {
        using var certificate = SelfSign(
            key,
            new("CN=throwaway"),
            HashAlgorithmName.SHA256,
            X509KeyUsageFlags.DigitalSignature,
            DateTimeOffset.UtcNow,
            TimeSpan.FromDays(1)
        );
        return certificate.ExportPkcs12(Pkcs12ExportPbeParameters.Pbes2Aes256Sha256, ThrowawayPassword);
    }

    /// <summary>
    /// The hash of the certificate's own signature (RFC 3279, 4055, 5758), or null for another scheme.
    /// </summary>
    public static string? SignatureHash(X509Certificate2 certificate) =>
        certificate.SignatureAlgorithm.Value switch
        {
            "1.2.840.113549.1.1.4" => "MD5",
            "1.2.840.113549.1.1.5" or "1.2.840.10045.4.1" => "SHA1",
            "1.2.840.113549.1.1.11" or "1.2.840.10045.4.3.2" => "SHA256",
            "1.2.840.113549.1.1.12" or "1.2.840.10045.4.3.3" => "SHA384",
            "1.2.840.113549.1.1.13" or "1.2.840.10045.4.3.4" => "SHA512",
            "1.2.840.113549.1.1.10" => DigestUtilities
                .GetAlgorithmName(
                    RsassaPssParameters
                        .GetInstance(
                            X509CertificateStructure.GetInstance(certificate.RawData).SignatureAlgorithm.Parameters
                        )
                        .HashAlgorithm.Algorithm
                )
                ?.Replace("-", ""),
            _ => null,
        };
}

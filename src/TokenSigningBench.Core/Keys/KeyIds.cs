using System.Buffers.Text;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;

namespace TokenSigningBench.Core.Keys;

/// <summary>The <c>kid</c> under which each server publishes a certificate's key.</summary>
public sealed record KeyIds(string Duende, string OpenIddict, string Keycloak)
{
    /// <summary>
    /// Duende appends the algorithm to an RSA certificate's thumbprint (BuilderExtensions/Crypto.cs); an ECDSA key is
    /// given to it bare, with the thumbprint as its id. Keycloak hashes the public key (KeyUtils.createKeyId).
    /// </summary>
    public static KeyIds Of(X509Certificate2 certificate, KeySpec key, string algorithm) =>
        new(
            key.Type == KeyTypes.Rsa ? certificate.Thumbprint + algorithm : certificate.Thumbprint,
            certificate.Thumbprint,
            Base64Url.EncodeToString(SHA256.HashData(certificate.PublicKey.ExportSubjectPublicKeyInfo()))
        );
}

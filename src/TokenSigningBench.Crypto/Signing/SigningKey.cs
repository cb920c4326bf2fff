using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using Microsoft.IdentityModel.Tokens;

namespace TokenSigningBench.Crypto.Signing;

/// <summary>A private key in the form that IdentityModel's token handlers take.</summary>
public sealed class SigningKey : IDisposable
{
    private static readonly CryptoProviderFactory Uncached = new() { CacheSignatureProviders = false };

    private readonly IDisposable? _owned;

    /// <param name="cacheProviders">
    /// False for a key that signs once, or to see what IdentityModel's cache saves.
    /// </param>
    public SigningKey(KeySpec spec, SecurityKey securityKey, IDisposable? owned, bool cacheProviders = true)
    {
        Spec = spec;
        SecurityKey = securityKey;
        _owned = owned;

        // The default factory caches providers by key material for the life of the process, so a key that is
        // disposed and loaded again would fail with ObjectDisposedException. A factory per key dies with the key.
        securityKey.CryptoProviderFactory = cacheProviders
            ? new() { CustomCryptoProvider = securityKey as ICryptoProvider }
            : Uncached;
    }

    public KeySpec Spec { get; }

    public SecurityKey SecurityKey { get; }

    public static SigningKey From(RSA rsa, bool cacheProviders = true) =>
        new(KeySpec.Rsa(rsa.KeySize), new RsaSecurityKey(rsa), rsa, cacheProviders);

    public static SigningKey From(ECDsa ecdsa) => new(KeySpec.Ec(ecdsa.KeySize), new ECDsaSecurityKey(ecdsa), ecdsa);

    /// <summary>Takes ownership of the certificate.</summary>
    public static SigningKey From(X509Certificate2 certificate, bool cacheProviders = true)
    {
        using var rsa = certificate.GetRSAPublicKey();
        if (rsa is not null && certificate.HasPrivateKey)
            return new(KeySpec.Rsa(rsa.KeySize), new X509SecurityKey(certificate), certificate, cacheProviders);

        // X509SecurityKey cannot sign with ECDSA (IDX10634), so the bare key stands in.
        var ecdsa =
            certificate.GetECDsaPrivateKey()
            ?? throw new InputException(
                $"The certificate '{certificate.Subject}' has no RSA or ECDSA private key. Export it with its key."
            );
        return new(
            KeySpec.Ec(ecdsa.KeySize),
            new ECDsaSecurityKey(ecdsa) { KeyId = certificate.Thumbprint },
            certificate,
            cacheProviders
        );
    }

    public static SigningKey FromPfx(byte[] pfx, string password, bool cacheProviders = true) =>
        From(X509CertificateLoader.LoadPkcs12(pfx, password, KeyCertificates.InMemory), cacheProviders);

    public void Dispose() => _owned?.Dispose();
}

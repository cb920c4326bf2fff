using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;

namespace OpenIddictApp;

internal static class Certificates
{
    public static X509Certificate2 Create(string name, int keySize, X509KeyUsageFlags usage)
    {
        using var key = RSA.Create(keySize);
        return Create(name, key, usage);
    }

    public static X509Certificate2 Create(string name, RSA key, X509KeyUsageFlags usage)
    {
        var request = new CertificateRequest($"CN={name}", key, HashAlgorithmName.SHA256, RSASignaturePadding.Pkcs1);
        request.CertificateExtensions.Add(new X509KeyUsageExtension(usage, critical: true));
        return request.CreateSelfSigned(DateTimeOffset.UtcNow.AddDays(-1), DateTimeOffset.UtcNow.AddYears(2));
    }
}

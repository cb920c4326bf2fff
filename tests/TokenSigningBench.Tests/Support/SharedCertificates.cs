using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using TokenSigningBench.Crypto.Certificates;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Tests.Support;

/// <summary>The six certificates, kept beside the test binaries.</summary>
public static class SharedCertificates
{
    private static readonly Lazy<Task> Made = new(MakeAsync);

    public static string Location { get; } = Path.Combine(AppContext.BaseDirectory, "certs");

    private static CertificateFolder Folder { get; } = new(Location, TimeProvider.System);

    public static async Task<CertificateFolder> GetAsync()
    {
        await Made.Value;
        return Folder;
    }

    // An RSA-8192 key can take a minute to make. A sound file lends its key to its sibling, so one is put there.
    private static async Task MakeAsync()
    {
        BenchCertificate largest = new(8192, 256);
        using var key = StandInKeys.Create(largest.KeyBits);
        using var certificate = KeyCertificates.SelfSign(
            key,
            new("O=For benchmarks only"),
            HashAlgorithmName.SHA256,
            X509KeyUsageFlags.DigitalSignature,
            DateTimeOffset.UtcNow,
            TimeSpan.FromDays(3650)
        );
        Directory.CreateDirectory(Location);
        if (!File.Exists(Folder.PathOf(largest)))
        {
            File.WriteAllBytes(
                Folder.PathOf(largest),
                certificate.ExportPkcs12(Pkcs12ExportPbeParameters.Pbes2Aes256Sha256, BenchCertificate.Password)
            );
        }
        await Folder.EnsureAsync(BenchCertificate.KeySizes, _ => { }, CancellationToken.None);
    }
}

using TokenSigningBench.Crypto.Certificates;

namespace TokenSigningBench.Tests.Support;

/// <summary>The six certificates, kept beside the test binaries because RSA-8192 is slow to make.</summary>
public static class SharedCertificates
{
    private static readonly Lazy<Task> Made = new(() =>
        Folder!.EnsureAsync(BenchCertificate.KeySizes, _ => { }, CancellationToken.None)
    );

    public static string Location { get; } = Path.Combine(AppContext.BaseDirectory, "certs");

    private static CertificateFolder Folder { get; } = new(Location, TimeProvider.System);

    public static async Task<CertificateFolder> GetAsync()
    {
        await Made.Value;
        return Folder;
    }
}

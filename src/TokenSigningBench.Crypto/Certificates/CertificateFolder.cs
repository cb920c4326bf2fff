using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using TokenSigningBench.Common.Files;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Crypto.Certificates;

/// <summary>What happened to one benchmark certificate.</summary>
/// <param name="Replaced">Why the file that was there could not be used, if there was one.</param>
/// <param name="Backup">Where that file is now. It may be somebody's own key.</param>
public sealed record CertificateStatus(
    BenchCertificate Certificate,
    string Path,
    bool Created,
    string? Replaced,
    DateTimeOffset NotAfter,
    string? Backup = null
);

/// <summary>The folder of benchmark certificates: reuses what is sound and makes the rest.</summary>
public sealed class CertificateFolder(string folder, TimeProvider clock)
{
    private static readonly TimeSpan Lifetime = TimeSpan.FromDays(3650);

    public string Location => folder;

    public string PathOf(BenchCertificate certificate) => Path.Combine(folder, certificate.FileName);

    public X509Certificate2 Load(BenchCertificate certificate) =>
        X509CertificateLoader.LoadPkcs12(
            File.ReadAllBytes(PathOf(certificate)),
            BenchCertificate.Password,
            KeyCertificates.InMemory | X509KeyStorageFlags.Exportable
        );

    /// <summary>Leaves a sound pair of each size, making the sizes in parallel.</summary>
    /// <param name="progress">Hears which key is being made, and when another process is in the way.</param>
    public async Task<IReadOnlyList<CertificateStatus>> EnsureAsync(
        IReadOnlyList<int> keySizes,
        Action<string> progress,
        CancellationToken cancellation
    )
    {
        // A complete folder is only read, so it may be read-only or shared.
        var found = keySizes.SelectMany(InspectPair).ToList();
        if (found.All(file => file.IsSound))
            return [.. found.Select(Reused)];

        using var held = await LockAsync(progress, cancellation);
        var pairs = await Task.WhenAll(keySizes.Select(bits => EnsurePairAsync(bits, progress, cancellation)));
        return [.. pairs.SelectMany(pair => pair)];
    }

    private async Task<IDisposable> LockAsync(Action<string> progress, CancellationToken cancellation)
    {
        for (var attempt = 0; ; attempt++)
        {
            if (FolderLock.TryAcquire(folder) is { } held)
                return held;
            if (attempt == 0)
                progress($"Waiting for another run that is making certificates in {folder}");
            await Task.Delay(200, cancellation);
        }
    }

    private async Task<IReadOnlyList<CertificateStatus>> EnsurePairAsync(
        int bits,
        Action<string> progress,
        CancellationToken cancellation
    )
    {
        var pair = InspectPair(bits);
        if (pair.All(file => file.IsSound))
            return [.. pair.Select(Reused)];

        // A sound sibling lends its key. That is quicker, and it also completes a pair that a kill left half written.
        using var sibling = pair.FirstOrDefault(file => file.IsSound) is { } sound ? Load(sound.Certificate) : null;
        using var key = sibling?.GetRSAPrivateKey() ?? await GenerateAsync(bits, progress, cancellation);

        // No cancellation from here on: Ctrl+C must not come between the two files.
        return [.. pair.Select(file => file.IsSound ? Reused(file) : Issue(file, key))];
    }

    private static async Task<RSA> GenerateAsync(int bits, Action<string> progress, CancellationToken cancellation)
    {
        progress($"Generating the RSA-{bits} key{(bits >= 8192 ? ", which can take a minute" : "")}");
        var key = await KeyGenerator.CreateRsaAsync(bits, cancellation);
        progress($"Generated the RSA-{bits} key");
        return key;
    }

    private CertificateStatus Issue(Inspection file, RSA key)
    {
        var wanted = file.Certificate;
        var subject = new X500DistinguishedName(
            $"CN={Path.GetFileNameWithoutExtension(wanted.FileName)}, O=For benchmarks only - do not deploy"
        );
        using var certificate = KeyCertificates.SelfSign(
            key,
            subject,
            new HashAlgorithmName(wanted.Hash),
            X509KeyUsageFlags.DigitalSignature,
            clock.GetUtcNow(),
            Lifetime
        );
        var pfx = certificate.ExportPkcs12(Pkcs12ExportPbeParameters.Pbes2Aes256Sha256, BenchCertificate.Password);

        var path = PathOf(wanted);
        var backups = SecretFiles.Write(new NewFile(path, pfx, IsSecret: true));
        return new(wanted, path, Created: true, file.Fault, certificate.NotAfter, backups.SingleOrDefault());
    }

    private CertificateStatus Reused(Inspection file) =>
        new(file.Certificate, PathOf(file.Certificate), Created: false, null, file.NotAfter);

    private Inspection[] InspectPair(int bits)
    {
        var pair = BenchCertificate.Pair(bits).Select(Inspect).ToArray();
        if (pair.All(file => file.IsSound) && pair[0].PublicKey != pair[1].PublicKey)
            pair[1] = new(pair[1].Certificate, $"has another key than {pair[0].Certificate.FileName}");
        return pair;
    }

    private Inspection Inspect(BenchCertificate wanted)
    {
        if (!File.Exists(PathOf(wanted)))
            return new(wanted);

        try
        {
            using var certificate = Load(wanted);
            using var key = certificate.GetRSAPrivateKey();
            var now = clock.GetUtcNow();
            if (key?.KeySize != wanted.KeyBits || KeyCertificates.SignatureHash(certificate) != wanted.Hash)
                return new(wanted, $"is not an RSA-{wanted.KeyBits} key with a {wanted.Hash} certificate");
            if (now > certificate.NotAfter)
                return new(wanted, "has expired");
            return now < certificate.NotBefore
                ? new(wanted, "is not valid yet")
                : new(wanted, null, certificate.GetPublicKeyString(), certificate.NotAfter);
        }
        catch (CryptographicException)
        {
            return new(wanted, "is damaged or has another password");
        }
        catch (FileNotFoundException)
        {
            // Another process set it aside a moment ago.
            return new(wanted);
        }
    }

    private sealed record Inspection(
        BenchCertificate Certificate,
        string? Fault = null,
        string? PublicKey = null,
        DateTimeOffset NotAfter = default
    )
    {
        public bool IsSound => PublicKey is not null;
    }
}

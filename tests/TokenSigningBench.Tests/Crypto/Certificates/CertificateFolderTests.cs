using TokenSigningBench.Crypto.Certificates;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Tests.Crypto.Certificates;

public sealed class CertificateFolderTests : IDisposable
{
    private readonly TempFolder _temp = new();

    public void Dispose() => _temp.Dispose();

    [Theory]
    [InlineData(256, 2048)]
    [InlineData(512, 2048)]
    [InlineData(256, 4096)]
    [InlineData(512, 4096)]
    [InlineData(256, 8192)]
    [InlineData(512, 8192)]
    public async Task OpenSsl_reads_the_size_and_signature(int hash, int bits)
    {
        await SharedCertificates.GetAsync();
        var pfx = Path.Combine(SharedCertificates.Location, $"idsrv-{hash}-{bits}.pfx");

        Peer.OpenSsl("pkcs12", "-in", pfx, "-passin", "pass:notsecure", "-noenc", "-out", _temp["all.pem"]);
        var text = Peer.OpenSsl("x509", "-in", _temp["all.pem"], "-noout", "-text");

        Assert.Contains($"Public-Key: ({bits} bit)", text);
        Assert.Contains($"Signature Algorithm: sha{hash}WithRSAEncryption", text);
        Assert.Contains("For benchmarks only", text);
        Assert.Equal(
            Peer.OpenSsl("x509", "-in", _temp["all.pem"], "-noout", "-modulus"),
            Peer.OpenSsl("rsa", "-in", _temp["all.pem"], "-noout", "-modulus")
        );
    }

    [Fact]
    public async Task A_second_call_reuses_the_pair()
    {
        await Ensure();
        var before = File.ReadAllBytes(_temp["idsrv-256-2048.pfx"]);

        Assert.All(await Ensure(), file => Assert.False(file.Created));
        Assert.Equal(before, File.ReadAllBytes(_temp["idsrv-256-2048.pfx"]));
        AssertOnePair();
        if (!OperatingSystem.IsWindows())
        {
            Assert.Equal(
                UnixFileMode.UserRead | UnixFileMode.UserWrite,
                File.GetUnixFileMode(_temp["idsrv-256-2048.pfx"])
            );
        }
    }

    [Theory]
    [InlineData("")]
    [InlineData("not a certificate")]
    public async Task A_damaged_file_is_named_set_aside_and_made_from_its_siblings_key(string content)
    {
        await Ensure();
        _temp.Write("idsrv-256-2048.pfx", content);

        var files = await Ensure();

        Assert.Equal(["is damaged or has another password", null], files.Select(file => file.Replaced));
        Assert.Equal(content, File.ReadAllText(_temp["idsrv-256-2048.pfx.old"]));
        AssertOnePair();
    }

    [Fact]
    public async Task A_file_that_was_set_aside_earlier_is_kept_too()
    {
        _temp.Write("idsrv-256-2048.pfx.old", "first");
        _temp.Write("idsrv-256-2048.pfx", "second");

        var files = await Ensure();

        Assert.Equal("first", File.ReadAllText(_temp["idsrv-256-2048.pfx.old"]));
        Assert.Equal("second", File.ReadAllText(files[0].Backup!));
    }

    [Fact]
    public async Task An_expired_pair_is_made_again()
    {
        await new CertificateFolder(_temp.Root, new FixedClock(DateTimeOffset.UtcNow.AddYears(-11))).EnsureAsync(
            [2048],
            _ => { },
            TestContext.Current.CancellationToken
        );

        Assert.All(await Ensure(), file => Assert.Equal("has expired", file.Replaced));
        AssertOnePair();
    }

    [Fact]
    public async Task A_mismatched_pair_is_mended()
    {
        await Ensure();
        File.Copy(
            Path.Combine((await SharedCertificates.GetAsync()).PathOf(new(2048, 512))),
            _temp["idsrv-512-2048.pfx"],
            overwrite: true
        );

        Assert.Contains("another key", (await Ensure())[1].Replaced);
        AssertOnePair();
    }

    [Fact]
    public async Task Runs_at_once_leave_one_pair()
    {
        var runs = await Task.WhenAll(Enumerable.Range(0, 4).Select(_ => Task.Run(Ensure)));

        Assert.Equal(2, runs.SelectMany(files => files).Count(file => file.Created));
        Assert.Equal(2, Directory.GetFiles(_temp.Root).Length);
        AssertOnePair();
    }

    [Fact]
    public async Task An_interrupt_leaves_no_file()
    {
        using var interrupt = new CancellationTokenSource();

        await Assert.ThrowsAnyAsync<OperationCanceledException>(() =>
            new CertificateFolder(_temp.Root, TimeProvider.System).EnsureAsync(
                [4096],
                _ => interrupt.Cancel(),
                interrupt.Token
            )
        );

        Assert.Empty(Directory.GetFiles(_temp.Root));
    }

    // The values that OpenSSL's RSA_security_bits gives.
    [Theory]
    [InlineData(1024, 80)]
    [InlineData(2048, 112)]
    [InlineData(3072, 128)]
    [InlineData(4096, 152)]
    [InlineData(7680, 192)]
    [InlineData(8192, 200)]
    [InlineData(15360, 256)]
    public void Rsa_strength_follows_nist(int bits, int strength) =>
        Assert.Equal(strength, KeySpec.Rsa(bits).StrengthBits);

    private Task<IReadOnlyList<CertificateStatus>> Ensure() =>
        new CertificateFolder(_temp.Root, TimeProvider.System).EnsureAsync(
            [2048],
            _ => { },
            TestContext.Current.CancellationToken
        );

    private void AssertOnePair()
    {
        var folder = new CertificateFolder(_temp.Root, TimeProvider.System);
        using var sha256 = folder.Load(new(2048, 256));
        using var sha512 = folder.Load(new(2048, 512));
        Assert.Equal(sha256.GetPublicKey(), sha512.GetPublicKey());
    }

    private sealed class FixedClock(DateTimeOffset now) : TimeProvider
    {
        public override DateTimeOffset GetUtcNow() => now;
    }
}

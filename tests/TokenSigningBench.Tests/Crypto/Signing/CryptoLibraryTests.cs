using TokenSigningBench.Audit.Costs;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Audit.Rules;
using TokenSigningBench.Crypto.Signing;
using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Tests.Crypto.Signing;

public sealed class CryptoLibraryTests : IDisposable
{
    private readonly TempFolder _folder = new();

    [Theory]
    [InlineData("OpenSSL 3.0.19", true, true)]
    [InlineData("OpenSSL 3.0.19", false, false)]
    [InlineData("OpenSSL 3.1.0", true, false)]
    [InlineData("Windows CNG 10.0.26100.0", true, false)]
    public async Task A_newer_openssl_is_advised_only_where_it_is_faster(string name, bool hasIfma, bool isAdvised)
    {
        var sampler = new InventedSampler { Library = new(name, hasIfma) };
        using var rsa = StandInKeys.Create(3072);

        var diagnosis = await Tsb.Run(sampler, "diagnose", _folder.Write("key.pem", rsa.ExportPkcs8PrivateKeyPem()));
        var calibration = await Tsb.Run(sampler, "calibrate");

        Assert.All(
            [diagnosis, calibration],
            run => Assert.Equal(isAdvised, run.Text.Contains("10.0-resolute", StringComparison.Ordinal))
        );
    }

    [Fact]
    public void A_processs_library_is_read_from_its_file()
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "Only Linux shows another process's libraries.");

        Assert.Equal(CryptoLibrary.Here, CryptoLibrary.LoadedBy(Environment.ProcessId));
        Assert.Null(CryptoLibrary.LoadedBy(int.MaxValue));
    }

    [Fact]
    public void Our_signing_time_is_not_given_as_that_of_a_server_with_another_library()
    {
        var key = new FoundKey(KeySpec.Rsa(4096));
        var costs = new UnitCosts([new(key, new(4.2, TimingSource.StandIn))], [])
        {
            RecommendedKeyMs = 1.9,
            Library = new("OpenSSL 3.0.19", true),
            ServerLibrary = new("OpenSSL 3.5.1", true),
        };
        var facts = new RuleFacts(Setup.Of([]), costs, LoginModel.Usual, 1000, DateTimeOffset.UnixEpoch);

        Assert.Equal("other-crypto-library", Assert.Single(new CryptoLibraryRule().Judge(facts)).Id);
        Assert.Equal(0, Assert.Single(new OversizedSigningKeyRule().Judge(facts)).SavesMs);
    }

    [Fact]
    public async Task Wildcards_in_paths_are_expanded()
    {
        using var rsa = StandInKeys.Create(2048);
        _folder.Write("a1/key.pem", rsa.ExportSubjectPublicKeyInfoPem());
        _folder.Write("a2/key.pem", rsa.ExportPkcs8PrivateKeyPem());

        var run = await Tsb.RunInvented("diagnose", Path.Combine(_folder.Root, "a?", "*.pem"), "--json");

        Assert.Equal(2, run.Json["inputs"]!.AsArray().Count);
    }

    public void Dispose() => _folder.Dispose();
}

namespace TokenSigningBench.Tests.Commands;

[Collection(nameof(BenchmarkDotNet))]
public sealed class BenchCommandTests : IDisposable
{
    private readonly TempFolder _temp = new();

    public void Dispose() => _temp.Dispose();

    [Fact]
    public async Task A_run_makes_the_certificates_it_lacks_and_saves_every_file_once()
    {
#if DEBUG
        Assert.Skip("A Debug build refuses to benchmark.");
#endif
        string[] line =
        [
            "--quick",
            "--filter",
            "RS256/rsa-2048*256",
            "--certs",
            _temp["certs"],
            "--out",
            _temp["run"],
            "--label",
            "a label",
            "--json",
        ];

        var run = await Tsb.Run(line);

        Assert.Equal(
            "signing/RS256/rsa-2048/cert-sha256",
            (string?)Assert.Single(run.Json["measurements"]!.AsArray())!["id"]
        );
        Assert.Equal(["idsrv-256-2048.pfx", "idsrv-512-2048.pfx"], Names("certs"));
        Assert.Equal(
            [
                "benchmarkdotnet.json",
                "benchmarkdotnet.log",
                "benchmarkdotnet.md",
                "measurements.csv",
                "report.html",
                "report.md",
                "run.json",
            ],
            Names("run")
        );

        (await Tsb.Run(line)).AssertRefused("never overwritten");
        Assert.Equal(run.Out, File.ReadAllText(_temp["run/run.json"]));
    }

    [Fact]
    public async Task An_unwritable_folder_fails_before_any_work()
    {
        (await Tsb.Run("--out", Path.Combine(_temp.Write("file", ""), "run"), "--certs", _temp["certs"])).AssertRefused(
            "Cannot write to the folder"
        );

        Assert.False(Directory.Exists(_temp["certs"]));
    }

    [Theory]
    [InlineData("--filter nothing", "No case matches --filter 'nothing'")]
    [InlineData("--quick --thorough", "exclude each other")]
    [InlineData("--quik", "Did you mean '--quick'?")]
    [InlineData("cert", "Did you mean 'certs'?")]
    [InlineData("bench --label", "--label")]
    public async Task Bad_usage_is_explained(string line, string message) =>
        (await Tsb.Run(line.Split(' '))).AssertRefused(message);

    [Theory]
    [InlineData("--help")]
    [InlineData("bench --help")]
    [InlineData("certs -h")]
    public async Task Help_opens_with_examples(string line) =>
        Assert.StartsWith("Examples:", (await Tsb.Run(line.Split(' '))).Out);

    [Fact]
    public async Task List_names_the_cases() =>
        Assert.Contains("hashing/pbkdf2-sha512/100000", (await Tsb.Run("--list")).Out);

    private IEnumerable<string> Names(string folder) =>
        Directory.GetFiles(_temp[folder]).Select(path => Path.GetFileName(path)).Order(StringComparer.Ordinal);
}

using TokenSigningBench.Benchmarks;
using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Benchmarks.Suites;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Tests.Commands;

public sealed class ReportCommandTests : IDisposable
{
    private readonly TempFolder _temp = new();

    public void Dispose() => _temp.Dispose();

    [Theory]
    [InlineData(1.00, 0.03, 0)]
    [InlineData(1.07, 0.01, 0)]
    [InlineData(1.00, 0.06, 0)]
    [InlineData(1.00, 0.09, 3)]
    [InlineData(1.08, 0.03, 3)]
    [InlineData(1.15, 0.001, 3)]
    [InlineData(1.16, 0.03, 1)]
    [InlineData(1.25, 0.03, 1)]
    [InlineData(1.30, 0.15, 3)]
    [InlineData(0.5, 0.001, 0)]
    public async Task The_gate_passes_fails_or_cannot_tell_by_the_interval(double factor, double error, int exit) =>
        Assert.Equal(
            exit,
            (await Report(Saved("a", 1, error), Saved("b", factor, error), "--fail-on", "slower:10%")).Exit
        );

    [Fact]
    public async Task A_comparison_matches_its_snapshot()
    {
        var other = Invented.Run(
            Plan.Create([DefaultSuite.Suite], new(), ["2048", "100000", "ES256"]),
            c => Invented.TypicalMs(c) * (c.Work.Hash is null ? 2 : 0.5)
        );
        _temp.Write(
            "b/run.json",
            Json.Write(
                other with
                {
                    Label = "<b>|=1",
                    Machine = other.Machine with { Cpu = "Another CPU", CpuQuota = null },
                }
            )
        );

        var run = await Report(Saved("a", 1), _temp["b"], "--price", "<b>|=1=0.36", "--json");

        // 32 ms a login is 8.9 core-hours a million, on four cores.
        Assert.Equal(0.8, (double)run.Json["prices"]![0]!["perMillionLogins"]!, 1e-9);
        await Verify(File.ReadAllText(_temp["out/report.md"]));
    }

    [Fact]
    public async Task A_version_1_run_opens_whole()
    {
        var file = Path.Combine(
            Peer.Repository,
            "tests",
            "TokenSigningBench.Tests",
            "Benchmarks",
            "Runs",
            "version-1.json"
        );
        var run = RunReader.Read(file);

        Assert.Equal(
            (17, "signing/RS256/rsa-2048/cert-sha256", 0.7401372, 2),
            (run.Measurements.Count, run.Measurements[0].Id, run.Measurements[0].MeanMs, run.Machine.Cores)
        );
        Assert.Contains("We recommend RSA-3072", (await Report(file)).Text);
    }

    [Fact]
    public async Task A_run_with_only_the_promised_fields_is_shown() =>
        Assert.Contains(
            "my/case",
            (
                await Report(
                    _temp.Write(
                        "run.json",
                        """{"formatVersion":1,"label":"x","startedAt":"2026-01-01T00:00:00Z","machine":{"cpu":"c","cores":2,"cryptoProvider":"p"},"measurements":[{"id":"my/case","meanMs":2}]}"""
                    )
                )
            ).Out
        );

    [Theory]
    [InlineData("\"formatVersion\": 1", "\"formatVersion\": 2", "Update tsb")]
    [InlineData("\"formatVersion\": 1,", "", "no formatVersion")]
    [InlineData("\"meanMs\": 0.5,", "\"meanMs\": -1,", "impossible time")]
    [InlineData("\"meanMs\": 0.5,", "\"meanMs\": \"fast\",", "wrong type")]
    [InlineData("\"skipped\": []\n}", "", "not valid JSON")]
    public async Task A_damaged_or_newer_run_is_named(string from, string to, string message) =>
        (
            await Report(
                _temp.Write("bad.json", File.ReadAllText(Path.Combine(Saved("a", 1), "run.json")).Replace(from, to))
            )
        ).AssertRefused(message);

    [Fact]
    public async Task A_gate_with_nothing_to_compare_does_not_pass() =>
        (await Report(Saved("a", 1), "--fail-on", "slower:10%")).AssertRefused("needs a baseline");

    private Task<Tsb> Report(params string[] arguments) => Tsb.Run(["report", .. arguments, "--out", _temp["out"]]);

    private string Saved(string label, double factor, double error = 0.01) =>
        Path.GetDirectoryName(
            _temp.Write(
                $"{label}/run.json",
                Json.Write(
                    Invented.Run(
                        Plan.Create([DefaultSuite.Suite], new(), []),
                        c => factor * Invented.TypicalMs(c),
                        error
                    ) with
                    {
                        Label = label,
                    }
                )
            )
        )!;
}

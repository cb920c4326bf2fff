using System.Text.Json.Nodes;
using TokenSigningBench.Benchmarks;
using TokenSigningBench.Benchmarks.Reports;
using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Benchmarks.Suites;
using TokenSigningBench.Capacity.Load;
using TokenSigningBench.Common.Statistics;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Tests.Commands;

public sealed class GateTests : IDisposable
{
    private static readonly Measurement A = new() { Id = "my/a", MeanMs = 1 };
    private static readonly Measurement B = new() { Id = "my/b", MeanMs = 1 };
    private static readonly LoadResult Healthy = new("login", 10, 20, 10, 50, 60, 70, 200, 0, 0, 40, 0.1, null)
    {
        ServerCores = 2,
    };

    private readonly TempFolder _temp = new();

    public void Dispose() => _temp.Dispose();

    [Theory]
    [InlineData(1.16, 1.15, "Example CPU", GateVerdict.Passed)]
    [InlineData(1.10, 0.92, "Example CPU", GateVerdict.Failed)]
    [InlineData(1.60, 1.70, "Example CPU", GateVerdict.Inconclusive)]
    [InlineData(2.20, 1.70, "Example CPU", GateVerdict.Failed)]
    [InlineData(1.18, 1.18, "Another CPU", GateVerdict.Failed)]
    public void The_cores_own_change_of_speed_is_not_blamed_on_the_work(
        double ratio,
        double core,
        string cpu,
        GateVerdict verdict
    )
    {
        var baseline = Of(A) with { Machine = Invented.Machine, YardstickMs = 1 };
        var later = Of(A with { MeanMs = ratio }) with
        {
            Machine = Invented.Machine with { Cpu = cpu },
            YardstickMs = core,
        };

        Assert.Equal(verdict, SlowdownGate.Judge(Comparison.Of([baseline, later]), 0.1).Verdict);
    }

    [Theory]
    [InlineData("failed", 1, "failed")]
    [InlineData("skipped", 1, "failed")]
    [InlineData("slower", 1, "failed")]
    [InlineData("noisy", 3, "inconclusive")]
    [InlineData("partial", 3, "inconclusive")]
    [InlineData("left-out", 0, "passed")]
    [InlineData("clocks", 0, "passed")]
    public async Task The_gate_gives_its_verdict_and_reason(string kind, int exit, string verdict)
    {
        var later = kind switch
        {
            "failed" => Of(A) with { Failed = [new(B.Id, "It threw.")] },
            "skipped" => Of(A) with { Skipped = [new(B.Id, "Not here.")] },
            "slower" => Of(A with { MeanMs = 1.2 }, B with { ErrorMs = 0.3 }),
            "noisy" => Of(A, B with { ErrorMs = B.MeanMs / 2 }),
            "partial" => Of(A) with { Partial = true },
            "clocks" => Of(A, B with { Clock = Clock.ThreadCpu }),
            _ => Of(A),
        };

        var run = await Gate(Of(A, B), later);

        var gate = JsonNode.Parse(run.Out)!["gate"]!;
        Assert.Equal(
            (exit, verdict, kind),
            (run.Exit, (string?)gate["verdict"], (string?)gate["reasons"]![0]!["kind"])
        );
    }

    [Fact]
    public async Task Runs_with_no_case_in_common_do_not_pass() =>
        (await Gate(Of(A), Of(B))).AssertRefused("share a case");

    [Fact]
    public async Task The_users_key_is_compared_with_the_users_key()
    {
        var (before, after) = (
            A with
            {
                Id = "signing/ES256/ec-p256/yours",
            },
            A with
            {
                Id = "signing/RS256/rsa-8192/yours",
                MeanMs = 20,
            }
        );

        var run = await Gate(Of(before), Of(after));

        Assert.Equal((1, before.Id), (run.Exit, (string?)JsonNode.Parse(run.Out)!["changes"]![0]!["baselineId"]));
        Assert.Contains("Your key differs", File.ReadAllText(_temp["out/report.md"]));
    }

    [Fact]
    public void A_price_comes_from_no_overloaded_step()
    {
        var overloaded = B with
        {
            Load = Healthy with { OfferedPerSecond = 40, Throughput = 20, CpuMsPerRequest = 90 },
        };

        Assert.Equal(40, LoginPrice.Of(Of(A with { Load = Healthy }, overloaded), 1).LoginCpuMs);
        Assert.Throws<InputException>(() => LoginPrice.Of(Of(overloaded), 1));
    }

    [Fact]
    public void Load_passes_only_within_its_p95_with_nothing_lost()
    {
        LoadResult[] failing =
        [
            Healthy with
            {
                P95Ms = 18_000,
            },
            Healthy with
            {
                Errors = 1,
            },
            Healthy with
            {
                Dropped = 1,
            },
            Healthy with
            {
                Throughput = 5,
            },
        ];

        Assert.Equal(GateVerdict.Passed, LatencyGate.Judge(Healthy, 500).Verdict);
        Assert.All(failing, step => Assert.Equal(GateVerdict.Failed, LatencyGate.Judge(step, 500).Verdict));
        Assert.Equal(GateVerdict.Inconclusive, LatencyGate.Judge(Healthy with { GeneratorLoad = 0.95 }, 500).Verdict);
    }

    [Fact]
    public async Task A_time_gate_with_nothing_timed_is_refused()
    {
        (
            await Tsb.Run(
                "diagnose",
                _temp.Write("hash", Samples.Bcrypt),
                "--fail-on",
                "error",
                "--fail-on",
                "login:1s"
            )
        ).AssertRefused("needs a timed login");
        (await Tsb.Run("load", "--make-realm", _temp["realm.json"], "--fail-on", "p95")).AssertRefused(
            "--fail-on has no effect"
        );
    }

    [Fact]
    public async Task An_option_without_effect_is_an_error_unless_it_answers_a_prompt()
    {
        var diagnosis = await Tsb.Run("diagnose", _temp.Write("hash", Samples.Bcrypt), "--samples", "3");
        var realm = await Tsb.Run("load", "--make-realm", _temp["realm.json"], "--users", "2", "--rate", "5/s");

        diagnosis.AssertRefused("--samples has no effect without a URL.");
        realm.AssertRefused("--rate has no effect with --make-realm.");
        Assert.Equal(0, (await Tsb.RunInvented("diagnose", _temp["hash"], "--yes", "--password-env", "PATH")).Exit);
    }

    private static Run Of(params Measurement[] measurements) =>
        Invented.Run(Plan.Create([DefaultSuite.Suite], new(), []), Invented.TypicalMs) with
        {
            Suites = [],
            Measurements = measurements,
        };

    private Task<Tsb> Gate(Run baseline, Run later) =>
        Tsb.Run(
            "report",
            _temp.Write("a.json", Json.Write(baseline)),
            _temp.Write("b.json", Json.Write(later)),
            "--fail-on",
            "slower:10%",
            "--json",
            "--out",
            _temp["out"]
        );
}

using System.Diagnostics;
using TokenSigningBench.Benchmarks.Reports;
using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Commands;
using TokenSigningBench.Common.Documents;

namespace TokenSigningBench.Tests.Capacity.Load;

/// <summary>The first lines of <c>tsb load</c> and <c>tsb serve</c> say what to do next.</summary>
public sealed class FirstLinesTests : IDisposable
{
    private static readonly LoadResult Healthy = new("login", 5, 20, 5, 50, 60, 70, 100, 0, 0, 40, 0.1, null);

    private readonly TempFolder _temp = new();

    public void Dispose() => _temp.Dispose();

    [Theory]
    [InlineData("login")]
    [InlineData("refresh")]
    [InlineData("client-credentials")]
    [InlineData("introspect")]
    [InlineData("userinfo")]
    public async Task The_command_after_a_load_sizes_from_it(string scenario)
    {
        var run = RunOf(Healthy with { Scenario = scenario });
        using (var folder = RunFolder.Claim(_temp["run"]))
            ReportFiles.Save(folder, run);

        var command = Assert.IsType<Code>(LoadAnswer.Build(run, "FOLDER")[1]).Text.Split(' ');
        var size = await Tsb.RunInvented([.. command[1..^1], _temp["run"], "--json"]);

        Assert.Contains("measured under load", size.Json.ToJsonString());
    }

    [Fact]
    public void Each_trouble_has_its_own_next_step() =>
        Assert.All(
            new Dictionary<string, LoadResult>
            {
                ["--pid"] = Healthy with { CpuMsPerRequest = null },
                ["--export"] = Healthy with { GeneratorLoad = 0.95 },
                ["first error"] = Healthy with { Errors = 3 },
                ["--find-max"] = Healthy with { Throughput = 2 },
                ["tsb diagnose"] = Healthy with { TargetP95Ms = 10 },
            },
            row =>
                Assert.Contains(
                    row.Key,
                    Assert.IsType<Paragraph>(Assert.Single(LoadAnswer.Build(RunOf(row.Value), "run"))).Text
                )
        );

    [Theory]
    [InlineData(5, "Give --metrics or --pid")]
    [InlineData(0, "No request finished within the measured 20")]
    public void A_missing_cpu_time_has_its_true_reason(double throughput, string reason)
    {
        var run = RunOf(Healthy with { CpuMsPerRequest = null, Throughput = throughput });

        Assert.Contains(reason, MarkdownRenderer.Render(RunReport.Build(run)));
    }

    [Fact]
    public async Task A_server_with_a_realm_says_how_to_load_it()
    {
        await Tsb.Run("load", "--make-realm", _temp["my realm.json"], "--users", "1", "--clients", "1");
        string[] arguments = [.. WorkerCommand.Self().Skip(1), "serve", "--port", "0", "--realm", "my realm.json"];
        using var server = Process.Start(
            new ProcessStartInfo(WorkerCommand.Self()[0], arguments)
            {
                WorkingDirectory = _temp.Root,
                RedirectStandardOutput = true,
                RedirectStandardError = true,
                Environment = { ["TMPDIR"] = _temp.Root },
            }
        )!;
        try
        {
            List<string?> lines = [];
            while (lines.Count < 8)
                lines.Add(await server.StandardOutput.ReadLineAsync(TestContext.Current.CancellationToken));

            Assert.Contains($"tsb load {lines[0]?.Split(' ')[^1]} --realm 'my realm.json'", lines);
        }
        finally
        {
            server.Kill();
            await server.WaitForExitAsync(TestContext.Current.CancellationToken);
        }
    }

    private static Run RunOf(LoadResult step)
    {
        var measurement = Invented.Measurement($"load/{step.Scenario}/5", 50, new()) with { Load = step };
        return new()
        {
            Label = "load",
            StartedAt = DateTimeOffset.UnixEpoch,
            Machine = Invented.Machine,
            Measurements = [measurement],
            Suites = [new("load", [measurement.Id])],
        };
    }
}

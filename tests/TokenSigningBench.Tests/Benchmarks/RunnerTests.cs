using System.Diagnostics;
using TokenSigningBench.Benchmarks;
using TokenSigningBench.Benchmarks.Running;
using TokenSigningBench.Common.Statistics;
using TokenSigningBench.Crypto.Certificates;

namespace TokenSigningBench.Tests.Benchmarks;

[Collection(nameof(BenchmarkDotNet))]
public sealed class RunnerTests : IDisposable
{
    private static readonly Rigour Brief = new("brief", Rounds: 8, SampleMs: 2, CaseLimitMs: 10_000);

    private readonly TempFolder _temp = new();

    public void Dispose() => _temp.Dispose();

    [Fact]
    public void A_case_that_fails_its_check_or_throws_later_is_never_timed()
    {
        var timing = false;
        var outcome = Run(
            [
                new("wrong", new(), _ => throw new MeasurementException("Wrong answer.")),
                Doing("later", () => timing ? throw new InvalidOperationException() : "fine"),
                Doing("sound", () => "fine"),
            ],
            progress => timing = progress.Left is not null,
            TestContext.Current.CancellationToken
        );

        Assert.Equal(["sound"], outcome.Measurements.Select(m => m.Id));
        Assert.Equal(["wrong", "later"], outcome.Failed.Select(failure => failure.Id));
    }

    [Fact]
    public void An_interrupt_keeps_the_finished_rounds()
    {
        using var interrupt = new CancellationTokenSource();
        var turns = 0;
        void StopInTheFifthRound(RunProgress progress)
        {
            if (progress.Activity == "only" && ++turns == 5)
                interrupt.Cancel();
        }

        var outcome = Run([Doing("only", () => "a")], StopInTheFifthRound, interrupt.Token);

        Assert.True(double.IsFinite(Assert.Single(outcome.Measurements).ErrorMs));
        Assert.Equal(4, outcome.Measurements[0].SamplesMs.Count);
        Assert.Empty(outcome.Failed);
    }

    [Fact]
    public void Cases_run_at_the_priority_that_the_process_started_with()
    {
        static (ProcessPriorityClass, ThreadPriority) Priority()
        {
            using var process = Process.GetCurrentProcess();
            return (process.PriorityClass, Thread.CurrentThread.Priority);
        }

        HashSet<(ProcessPriorityClass, ThreadPriority)> seen = [Priority()];
        Assert.Single(
            Run(
                [Doing("case", () => seen.Add(Priority()))],
                _ => { },
                TestContext.Current.CancellationToken
            ).Measurements
        );

        Assert.Single(seen);
    }

    [Fact]
    public void Every_round_samples_every_case_in_a_new_order_and_work_that_varies_loses_no_sample()
    {
        List<string> order = [];
        var cases = "abcdef".Select(name => Doing($"{name}", () => "done")).ToArray();

        var outcome = Run(
            cases,
            progress => order.AddRange(progress.Left is null ? [] : [progress.Activity]),
            TestContext.Current.CancellationToken
        );

        Assert.All(order.Chunk(6), round => Assert.Equal("abcdef", string.Concat(round.Order())));
        Assert.NotEqual(1, order.Chunk(6).Select(round => string.Concat(round)).Distinct().Count());
        Assert.All(outcome.Measurements, m => Assert.Equal(Enumerable.Range(0, 8), m.SampleRounds));
        Assert.All(
            outcome.Measurements,
            m => Assert.Equal((Clock.ThreadCpu, 8, 0), (m.Clock, m.SamplesMs.Count, m.DisturbedSamples))
        );
    }

    [Fact]
    public void A_case_is_timed_by_its_own_clock()
    {
        var clockMs = 0.0;
        var counted = new Case(
            "counted",
            new(),
            _ =>
                new(() => clockMs += 4)
                {
                    Clock = Clock.ProcessCpu,
                    ReadClockMs = () => clockMs,
                    Count = 2,
                }
        );

        var measurement = Assert.Single(Run([counted], _ => { }, TestContext.Current.CancellationToken).Measurements);

        Assert.Equal((Clock.ProcessCpu, 2, 0), (measurement.Clock, measurement.MedianMs, measurement.MedianErrorMs));
    }

    [Fact]
    public void No_job_sets_a_power_plan() =>
        Assert.All(
            [Rigour.Quick, Rigour.Default, Rigour.Thorough],
            rigour => Assert.Equal(Guid.Empty, BenchmarkDotNetSetup.JobFor(rigour, 1).Environment.PowerPlanMode)
        );

    private static Case Doing(string id, Func<object> work) =>
        new(
            id,
            new(),
            _ =>
                new(() =>
                {
                    Thread.SpinWait(2000);
                    return work();
                })
                {
                    Varies = true,
                }
        );

    private Outcome Run(Case[] cases, Action<RunProgress> progress, CancellationToken cancellation)
    {
        using var keys = new Fixtures(new CertificateFolder(_temp.Root, TimeProvider.System));
        return new Runner(Brief, _temp.Root, progress, cancellation).Run(cases, keys);
    }
}

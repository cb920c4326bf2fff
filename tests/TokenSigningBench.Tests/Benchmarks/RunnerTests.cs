using System.Diagnostics;
using TokenSigningBench.Benchmarks;
using TokenSigningBench.Benchmarks.Running;
using TokenSigningBench.Core;
using TokenSigningBench.Core.Certificates;

namespace TokenSigningBench.Tests.Benchmarks;

[Collection(nameof(BenchmarkDotNet))]
public sealed class RunnerTests : IDisposable
{
    private static readonly Rigour Brief = new("brief", Rounds: 2, SamplesPerRound: 3, SampleMs: 2, CaseLimitMs: 10_000);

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
    public void An_interrupt_keeps_the_finished_cases()
    {
        using var interrupt = new CancellationTokenSource();
        void StopAtSecond(RunProgress progress)
        {
            if (progress.Activity == "second")
                interrupt.Cancel();
        }

        var outcome = Run([Doing("first", () => "a"), Doing("second", () => "b")], StopAtSecond, interrupt.Token);

        Assert.True(double.IsFinite(Assert.Single(outcome.Measurements, m => m.Id == "first").ErrorMs));
        Assert.Single(outcome.Measurements);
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
        Assert.Single(Run([Doing("case", () => seen.Add(Priority()))], _ => { }, TestContext.Current.CancellationToken).Measurements);

        Assert.Single(seen);
    }

    [Theory]
    [InlineData(4)]
    [InlineData(6)]
    [InlineData(14)]
    public void Disturbed_samples_are_left_out_however_many_they_are(int disturbed)
    {
        double[] samples = [.. Enumerable.Range(0, 20).Select(i => i < 20 - disturbed ? 100 + (i * 0.2) : 160)];

        Assert.Equal(20 - disturbed, samples.Count(sample => sample <= PooledReport.Fence(samples)));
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
        );

    private Outcome Run(Case[] cases, Action<RunProgress> progress, CancellationToken cancellation)
    {
        using var keys = new Fixtures(new CertificateFolder(_temp.Root, TimeProvider.System));
        return new Runner(Brief, _temp.Root, progress, cancellation).Run(cases, keys);
    }
}

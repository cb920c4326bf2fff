using TokenSigningBench.Benchmarks;
using TokenSigningBench.Benchmarks.Running;
using TokenSigningBench.Common.Statistics;
using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Tests.Crypto.Signing;

public sealed class WorkElsewhereTests
{
    [Theory]
    // RSA-4096 in another process, on a quiet machine and on a busy one.
    [InlineData(true, 0.08, new[] { 5.2, 5.3, 5.2, 5.6, 5.2 }, new[] { 1, 1, 1, 1, 1.0 })]
    [InlineData(true, 0.08, new[] { 9.0, 15, 11, 24, 12 }, new[] { 1, 1, 90, 1, 1.0 })]
    // In this process: quiet, with most calls held up, with every call held up, and with a quiet moment between the
    // calls.
    [InlineData(false, 4.2, new[] { 4.2, 4.3, 4.2, 4.2, 4.2 }, new[] { 1, 1, 1, 1, 1.0 })]
    [InlineData(false, 0.6, new[] { 9.0, 4, 0.6, 12, 7 }, new[] { 1, 1, 1, 1, 1.0 })]
    [InlineData(false, 15, new[] { 44.0, 51, 39, 60, 47 }, new[] { 3.1, 2.7, 3.4, 2.9, 3 })]
    [InlineData(false, 15, new[] { 44.0, 51, 39, 60, 47 }, new[] { 1, 2.7, 3.4, 1.1, 3 })]
    public void Only_work_elsewhere_makes_the_quietest_call_longer_than_computing(
        bool expected,
        double cpuMs,
        double[] wallsMs,
        double[] stretches
    )
    {
        var calls = wallsMs.Select(ms => new Reading(cpuMs, ms)).ToList();
        var computing = stretches.Select(stretch => new Reading(cpuMs, cpuMs * stretch)).ToList();

        Assert.Equal(expected, WorkElsewhere.IsShownBy(calls, computing));
    }

    [Fact]
    public void The_sampler_times_a_wait_by_the_wall_clock()
    {
        var cost = Sampler.Instance.Sample(new(() => Thread.Sleep(3)), Effort.Exactly(3));

        Assert.True(cost is { IsElsewhere: true, Ms: >= 2 }, $"{cost}");
    }

    [Fact]
    public void So_does_a_benchmark()
    {
        using var folder = new TempFolder();
        using var fixtures = new Fixtures(new(folder.Root, TimeProvider.System));

        var prepared = new PreparedCase(new("waits", new(), _ => new(() => Task.Delay(3).Wait(1000))), fixtures);

        Assert.Equal(Clock.Wall, prepared.Operation.Clock);
    }
}

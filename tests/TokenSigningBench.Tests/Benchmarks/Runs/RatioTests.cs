using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Statistics;
using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Tests.Benchmarks.Runs;

public sealed class RatioTests
{
    // The machine halves its speed for a part of the run.
    private static readonly double[] Speeds = [.. Enumerable.Range(0, 40).Select(round => round % 5 < 2 ? 2.0 : 1)];

    [Fact]
    public void A_change_of_speed_cancels_within_a_run_but_not_between_runs()
    {
        var (slow, quick) = (Sampled(49), Sampled(1));

        Assert.Equal(new(49, 0), Ratio.Of(slow, quick));
        Assert.True(quick.Noisy);
        Assert.True(Ratio.BetweenRuns(quick, quick).IsTooNoisy);
    }

    [Fact]
    public void Collections_stay_in_the_figure_of_the_gc_suite() =>
        Assert.Equal((1, 1.4), (Sampled(1).CostMs, (Sampled(1) with { Work = new() { GcMode = "server" } }).CostMs));

    [Theory]
    [InlineData(0.02, false)]
    [InlineData(0.5, true)]
    public void A_wall_clock_figure_from_a_busy_machine_is_noisy(double contention, bool noisy) =>
        Assert.Equal(noisy, (Invented.Measurement("threads", 1, new()) with { Contention = contention }).Noisy);

    [Fact]
    public void The_sampler_gives_the_undisturbed_cost_and_the_sustained_one()
    {
        var mostlySlow = Sampler.Summarise([.. Enumerable.Repeat(10.0, 25), .. Enumerable.Repeat(18.0, 75)]);
        var nearlyAllSlow = Sampler.Summarise([.. Enumerable.Repeat(10.0, 5), .. Enumerable.Repeat(18.0, 95)]);

        Assert.Equal((10, 1.6, "measured here"), (mostlySlow.Ms, mostlySlow.Slowdown, mostlySlow.SourceInWords()));
        Assert.Equal((10, "measured here, noisy"), (nearlyAllSlow.Ms, nearlyAllSlow.SourceInWords()));
        Assert.Equal(18, Sampler.Summarise([10, 10, 10, 18, 18, 18, 18], varies: true).Ms);
    }

    [Fact]
    public void The_interval_of_the_median_has_the_ranks_of_the_sign_test()
    {
        // For 100 samples, the binomial distribution puts the 99.9% limits at the 34th and the 67th.
        List<double> ranks = [.. Enumerable.Range(1, 100).Select(rank => (double)rank)];

        Assert.Equal((67 - 34) / 2.0, ranks.MedianError());
    }

    private static Measurement Sampled(double ms)
    {
        List<double> samples = [.. Speeds.Select(speed => speed * ms)];
        return new()
        {
            Id = "case",
            Clock = Clock.ThreadCpu,
            MeanMs = samples.Average(),
            MedianMs = samples.Median(),
            MedianErrorMs = samples.MedianError(),
            SamplesMs = samples,
            SampleRounds = [.. Enumerable.Range(0, samples.Count)],
        };
    }
}

using TokenSigningBench.Common.Statistics;

namespace TokenSigningBench.Benchmarks.Runs;

/// <summary>One time as a multiple of another, with its uncertainty.</summary>
public readonly record struct Ratio(double Value, double Error)
{
    /// <summary>
    /// Runs on one machine differ by about this much, so a smaller difference is not worth acting on.
    /// </summary>
    public const double SmallestDifference = 0.05;

    // Another guest on the same physical core slows work by about this factor. Where it disturbs most samples, one case
    // can keep only its fast ones and the next only its slow ones, each with a narrow interval.
    private const double Disturbance = 1.5;

    private const int FewestPairs = 6;

    public bool IsMeasurable => IsBeyondError && (!HasNoisyTerm || Factor > Disturbance);

    /// <summary>Neither a difference nor its absence was shown.</summary>
    public bool IsTooNoisy => !IsMeasurable && (IsBeyondError || Factor * (1 + (Error / Value)) > Disturbance);

    private bool HasNoisyTerm { get; init; }

    private bool IsBeyondError => Math.Abs(Value - 1) > Math.Max(Error, SmallestDifference);

    private double Factor => Math.Max(Value, 1 / Value);

    /// <summary>
    /// For two cases of one run: the median of their ratios round by round, so that a change in the machine's speed
    /// cancels.
    /// </summary>
    public static Ratio Of(Measurement measurement, Measurement baseline)
    {
        var paired = ByRound(measurement)
            .Join(ByRound(baseline), x => x.Round, y => y.Round, (x, y) => x.Ms / y.Ms)
            .ToList();
        return paired.Count >= FewestPairs
            ? new(paired.Median(), paired.MedianError())
            : BetweenRuns(measurement, baseline);
    }

    /// <summary>
    /// Relative errors of independent terms add in quadrature (first-order propagation for a quotient).
    /// </summary>
    public static Ratio BetweenRuns(Measurement measurement, Measurement baseline)
    {
        var value = measurement.CostMs / baseline.CostMs;
        return new(value, value * double.Hypot(measurement.RelativeError, baseline.RelativeError))
        {
            HasNoisyTerm = measurement.Noisy || baseline.Noisy,
        };
    }

    // Pairing does not cancel waiting for a core, and a median would hide the collections that some cases are about.
    private static IEnumerable<(int Round, double Ms)> ByRound(Measurement m) =>
        m is { GoesByMedian: true, Clock: not Clock.Wall, SampleRounds: { } rounds }
            ? rounds.Zip(m.SamplesMs).DistinctBy(sample => sample.First)
            : [];
}

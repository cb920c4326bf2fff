namespace TokenSigningBench.Core.Runs;

/// <summary>One time as a multiple of another, with its uncertainty.</summary>
public readonly record struct Ratio(double Value, double Error)
{
    /// <summary>Runs on one machine differ by about this much, so a smaller difference is not worth acting on.</summary>
    public const double SmallestDifference = 0.05;

    // An interval that reaches half as much again shows no likeness, though it may include 1.
    private const double WidestLikeness = 1.5;

    public bool IsMeasurable => Math.Abs(Value - 1) > Math.Max(Error, SmallestDifference);

    /// <summary>Neither a difference nor its absence was shown.</summary>
    public bool IsTooNoisy => !IsMeasurable && (Value + Error > WidestLikeness || Value - Error < 1 / WidestLikeness);

    /// <summary>Relative errors of independent terms add in quadrature (first-order propagation for a quotient).</summary>
    public static Ratio Of(Measurement measurement, Measurement baseline)
    {
        var value = measurement.MeanMs / baseline.MeanMs;
        return new(value, value * double.Hypot(measurement.RelativeError, baseline.RelativeError));
    }
}

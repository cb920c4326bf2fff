namespace TokenSigningBench.Benchmarks.Runs;

/// <summary>A straight line through times, in milliseconds.</summary>
/// <param name="WorstMiss">The largest distance of a point from the line, as a share of its time.</param>
internal sealed record LinearFit(double Intercept, double Slope, double SlopeError, double WorstMiss)
{
    public double At(double x) => Intercept + (Slope * x);

    /// <summary>
    /// Least squares on relative distances, because a timing's noise is in proportion to its size. The slope is
    /// a weighted sum of the times, so its error is the root sum of squares of theirs under the same weights.
    /// </summary>
    public static LinearFit Of(IReadOnlyList<(double X, Measurement Y)> points)
    {
        static double Weight(Measurement y) => 1 / (y.CostMs * y.CostMs);
        var total = points.Sum(p => Weight(p.Y));
        var (meanX, meanY) = (
            points.Sum(p => Weight(p.Y) * p.X) / total,
            points.Sum(p => Weight(p.Y) * p.Y.CostMs) / total
        );
        var spread = points.Sum(p => Weight(p.Y) * Math.Pow(p.X - meanX, 2));
        double Leverage((double X, Measurement Y) p) => Weight(p.Y) * (p.X - meanX) / spread;

        var slope = points.Sum(p => Leverage(p) * p.Y.CostMs);
        var intercept = meanY - (slope * meanX);
        return new(
            intercept,
            slope,
            Math.Sqrt(points.Sum(p => Math.Pow(Leverage(p) * p.Y.CostErrorMs, 2))),
            points.Max(p => Math.Abs(((intercept + (slope * p.X)) / p.Y.CostMs) - 1))
        );
    }
}

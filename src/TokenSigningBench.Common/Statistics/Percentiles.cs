namespace TokenSigningBench.Common.Statistics;

/// <summary>By nearest rank, so that a percentile is always a figure that was seen.</summary>
public static class Percentiles
{
    public static double Median(this IEnumerable<double> values) => values.Percentile(0.5);

    /// <summary>
    /// Half the width of the median's 99.9% confidence interval, which assumes nothing of the distribution: the count
    /// of samples below the true median is binomial. With a dozen samples or fewer it is half their range.
    /// </summary>
    public static double MedianError(this IReadOnlyCollection<double> values)
    {
        const double NormalQuantile = 3.29;
        var reach = Math.Min(0.5, NormalQuantile / 2 / Math.Sqrt(values.Count));
        return (values.Percentile(0.5 + reach) - values.Percentile(0.5 - reach)) / 2;
    }

    public static double Percentile(this IEnumerable<double> values, double share)
    {
        var ascending = values.Order().ToList();
        return ascending[Math.Max(0, (int)Math.Ceiling(share * ascending.Count) - 1)];
    }
}

namespace TokenSigningBench.Core.Text;

/// <summary>By nearest rank, so that a percentile is always a figure that was seen.</summary>
public static class Percentiles
{
    public static double Median(this IEnumerable<double> values) => values.Percentile(0.5);

    public static double Percentile(this IEnumerable<double> values, double share)
    {
        var ascending = values.Order().ToList();
        return ascending[Math.Max(0, (int)Math.Ceiling(share * ascending.Count) - 1)];
    }
}

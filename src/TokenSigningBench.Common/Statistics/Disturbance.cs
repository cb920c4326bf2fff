namespace TokenSigningBench.Common.Statistics;

/// <summary>
/// A CPU clock leaves out waiting for a core, but not a busy sibling hyperthread, which on a shared host makes the same
/// work take up to 1.8 times as long for seconds at a time. That only adds time, so the samples near the fastest are
/// the work's own.
/// </summary>
public static class Disturbance
{
    /// <summary>With fewer undisturbed samples than this share, the fastest may have been disturbed too.</summary>
    public const double LeastShare = 0.1;

    // An undisturbed core's own speed wanders by about a tenth.
    private const double Band = 1.15;
    private const int FewestKept = 3;

    /// <summary>The longest sample that counts as undisturbed.</summary>
    public static double Fence(IReadOnlyCollection<double> samples) =>
        Math.Max(Band * samples.Percentile(0.03), samples.Order().Take(FewestKept).Last());
}

namespace TokenSigningBench.Core.Timing;

/// <summary>A time, and where it came from.</summary>
public sealed record UnitCost(double Ms, TimingSource Source);

public enum TimingSource
{
    Measured,

    /// <summary>Measured with another key of the same kind and size.</summary>
    StandIn,

    Extrapolated,
    Supplied,
}

public static class TimingSources
{
    public static string InWords(this TimingSource source) =>
        source switch
        {
            TimingSource.Measured => "measured here",
            TimingSource.StandIn => "a stand-in, here",
            TimingSource.Extrapolated => "extrapolated",
            _ => "supplied",
        };
}

namespace TokenSigningBench.Core.Runs;

/// <summary>A time, and where it came from.</summary>
public sealed record Timing(double Ms, TimingSource Source)
{
    public string Origin => Source switch
    {
        TimingSource.Measured => "measured here",
        TimingSource.StandIn => "stand-in, measured here",
        TimingSource.Extrapolated => "extrapolated",
        _ => "supplied",
    };
}

public enum TimingSource
{
    Measured,

    /// <summary>Measured with another key of the same kind and size.</summary>
    StandIn,

    Extrapolated,
    Supplied,
}

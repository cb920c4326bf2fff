namespace TokenSigningBench.Core.Timing;

/// <summary>The time of one operation, and where the figure came from.</summary>
public sealed record UnitCost(double Ms, TimingSource Source)
{
    /// <summary>The label of the saved run that it is from, if it was not timed now.</summary>
    public string? Run { get; init; }

    public UnitCost Extrapolate(double factor) => this with { Ms = Ms * factor, Source = TimingSource.Extrapolated };

    public string SourceInWords() =>
        Run is null ? Source.InWords() : $"{(Source == TimingSource.Measured ? "measured in" : "extrapolated from")} run '{Run}'";
}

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

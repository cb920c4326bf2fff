namespace TokenSigningBench.Crypto.Timing;

/// <summary>The CPU time of one operation on an undisturbed core, and where the figure came from.</summary>
public sealed record UnitCost(double Ms, TimingSource Source)
{
    /// <summary>The label of the saved run that it is from, if it was not timed now.</summary>
    public string? Run { get; init; }

    /// <summary>How much longer it took by the wall clock, on average: other work held the core.</summary>
    public double WaitMs { get; init; }

    /// <summary>
    /// The mean of all samples, as a multiple of <see cref="Ms"/>. What a core can sustain depends on its slow moments
    /// too.
    /// </summary>
    public double Slowdown { get; init; } = 1;

    /// <summary>The standard deviation of all samples, as a share of their mean.</summary>
    public double Variation { get; init; }

    /// <summary>The samples disagree so much that the figure may be a tenth off.</summary>
    public bool IsNoisy { get; init; }

    /// <summary>How many run side by side on a core. Each then lasts this many times its share of the CPU.</summary>
    public int Lanes { get; init; } = 1;

    /// <summary>Another process or a device does the work, so <see cref="Ms"/> is by the wall clock.</summary>
    public bool IsElsewhere { get; init; }

    public UnitCost Extrapolate(double factor) =>
        this with
        {
            Ms = Ms * factor,
            WaitMs = WaitMs * factor,
            Source = TimingSource.Extrapolated,
        };

    /// <summary>The wall-clock time, where it differs enough to be worth giving.</summary>
    public double? WallMs => WaitMs > 0.1 * Ms ? Ms + WaitMs : null;

    public string SourceInWords()
    {
        var source = Run is null
            ? Source.InWords()
            : $"{(Source == TimingSource.Measured ? "measured in" : "extrapolated from")} run '{Run}'";
        return source + (IsElsewhere ? $" {WorkElsewhere.InWords}" : "") + (IsNoisy ? ", noisy" : "");
    }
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

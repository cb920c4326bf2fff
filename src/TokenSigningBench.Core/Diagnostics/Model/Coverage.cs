using System.Text.Json.Serialization;

namespace TokenSigningBench.Core.Diagnostics.Model;

/// <summary>What a piece of evidence could see, and how much it did. It alone decides what is ruled out, and what is called healthy.</summary>
/// <param name="Source">Where it came from, in words: "process 4121".</param>
public sealed record Coverage(string Source)
{
    /// <summary>Fewer logins than this prove nothing.</summary>
    public const int FewestLogins = 5;

    // Any excerpt cuts through some requests, and any log has some foreign lines.
    private const double ToleratedLoss = 0.05;

    /// <summary>The kinds of span that it would show if they were there.</summary>
    public IReadOnlyList<SpanKind> Sees { get; init; } = [];

    /// <summary>The requests that the trace stands for. With the next two, they are all that the evidence held.</summary>
    public long Requests { get; init; }

    /// <summary>Those that have nothing to do with logging in.</summary>
    public long OtherRequests { get; init; }

    /// <summary>The busiest and slowest routes among those, if no login was seen.</summary>
    public IReadOnlyList<RouteTally>? OtherRoutes { get; init; }

    /// <summary>Those of which too little could be read.</summary>
    public long LostRequests { get; init; }

    /// <summary>How many of <see cref="Requests"/> were kept as a sample.</summary>
    public long KeptRequests { get; init; }

    public long LostEvents { get; init; }

    public long LostLines { get; init; }

    /// <summary>The share of the logins' time that no part accounts for.</summary>
    public double? Unattributed { get; init; }

    /// <summary>Sentences that say why something may have been missed.</summary>
    public IReadOnlyList<string> Doubts { get; init; } = [];

    /// <summary>Sentences that say what else limits it.</summary>
    [JsonIgnore]
    public IReadOnlyList<string> Notes { get; init; } = [];

    public static bool IsMuch(double lost, double all) => lost > ToleratedLoss * all;

    public Coverage WithDoubt(bool holds, string doubt) => holds ? this with { Doubts = [.. Doubts, doubt] } : this;

    public bool MayRuleOut(SpanKind kind) => Doubts.Count == 0 && Sees.Contains(kind);

    public bool MayCallHealthy(double completedLogins) => Doubts.Count == 0 && completedLogins >= FewestLogins;
}

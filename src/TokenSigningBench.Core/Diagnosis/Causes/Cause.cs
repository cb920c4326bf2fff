using System.Text.Json.Serialization;
using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>A part of a login that stands out.</summary>
/// <param name="Ms">For each login that it slows.</param>
/// <param name="Share">Of such a login. Null where the evidence does not tie it to one.</param>
/// <param name="Where">The application's own method, the statement or the host and path called.</param>
/// <param name="ExpectedMs">The login's time if the fix takes all that it can.</param>
public sealed record Cause(
    string Id,
    double Ms,
    double? Share,
    string? Endpoint,
    string? Where,
    Basis Basis,
    string Fix,
    double? ExpectedMs
)
{
    /// <summary>What it is, to follow "400 ms of that is".</summary>
    [JsonIgnore]
    public string What { get; init; } = "";

    /// <summary>The sentence that states it, where that is not a part of every login.</summary>
    [JsonIgnore]
    public string? Headline { get; init; }

    /// <summary>What the released <c>cause</c> field calls it.</summary>
    [JsonIgnore]
    public Culprit Culprit { get; init; } = Culprit.Elsewhere;

    /// <summary>The ids of other explanations of the same time, which its fix says how to tell apart.</summary>
    [JsonIgnore]
    public IReadOnlyList<string> Rivals { get; init; } = [];

    /// <summary>How many logins were made at once to show it.</summary>
    public int? Concurrency { get; init; }

    /// <summary>The share of logins that it slows, where that is not all.</summary>
    public double? Affects { get; init; }

    /// <summary>Itself, and then each rival as a suspected cause.</summary>
    public IEnumerable<Cause> WithRivals() => [this, .. Rivals.Select(id => this with { Id = id, Basis = Basis.Suspected })];
}

/// <summary>A part that was measured on the server, and is fine.</summary>
public sealed record RuledOut(string Id, double Ms, Basis Basis = Basis.Measured)
{
    [JsonIgnore]
    public string Name { get; init; } = "";
}

/// <summary>One step of the waterfall: a login's time at one endpoint, on one kind of work.</summary>
public sealed record Stage(string Endpoint, string Part, double Ms);

/// <param name="LoginMs">One usual login, as the sum of its requests.</param>
/// <param name="Logins">How many the figures are from; 0 if the evidence shows none.</param>
public sealed record Attribution(
    string Source,
    double LoginMs,
    int Logins,
    IReadOnlyList<Stage> Waterfall,
    [property: JsonIgnore] IReadOnlyList<Cause> Causes,
    [property: JsonIgnore] IReadOnlyList<RuledOut> RuledOut,
    [property: JsonIgnore] IReadOnlyList<string> Notes
)
{
    /// <summary>Null unless the evidence has a clock and spans several hours.</summary>
    public IReadOnlyList<HourOfDay>? Hours { get; init; }

    /// <summary>A log's longest, or null.</summary>
    public IReadOnlyList<Gap>? Gaps { get; init; }

    /// <summary>What would show more. Null where the evidence shows all that we can see.</summary>
    public string? NextStep { get; init; }
}

using System.Text.Json.Serialization;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>A part of a login that stands out.</summary>
/// <param name="Ms">For each login.</param>
/// <param name="Share">Of the login, or for a cause that appears under load, of a login under that load.</param>
/// <param name="Where">The application's own method, the statement or the host and path called.</param>
/// <param name="ExpectedMs">The login's time if the fix takes all that it can.</param>
public sealed record Cause(string Id, double Ms, double Share, string? Endpoint, string? Where, Basis Basis, string Fix, double ExpectedMs)
{
    /// <summary>What it is, to follow "400 ms of that is".</summary>
    [JsonIgnore]
    public string What { get; init; } = "";

    /// <summary>How many logins were made at once to show it.</summary>
    public int? Concurrency { get; init; }
}

/// <summary>A part that was measured on the server, and is fine.</summary>
public sealed record RuledOut(string Id, double Ms, Basis Basis = Basis.Measured)
{
    [JsonIgnore]
    public string Name { get; init; } = "";
}

public enum Basis
{
    Measured,

    /// <summary>Timed on this machine, or found by difference.</summary>
    Estimated,
    Suspected,
}

/// <summary>One step of the waterfall: a login's time at one endpoint, on one kind of work.</summary>
public sealed record Stage(string Endpoint, string Part, double Ms);

/// <param name="LoginMs">One login, as the sum of its requests.</param>
/// <param name="Logins">How many the figures are from.</param>
public sealed record Attribution(
    string Source,
    double LoginMs,
    int Logins,
    IReadOnlyList<Stage> Waterfall,
    [property: JsonIgnore] IReadOnlyList<Cause> Causes,
    [property: JsonIgnore] IReadOnlyList<RuledOut> RuledOut,
    [property: JsonIgnore] IReadOnlyList<string> Notes
);

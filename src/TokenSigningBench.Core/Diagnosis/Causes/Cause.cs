using System.Text.Json.Serialization;
using TokenSigningBench.Core.Diagnostics.Model;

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
    /// <summary>The sentences that state it, with no last full stop, as its place may follow.</summary>
    public string Message { get; init; } = "";

    /// <summary>The share of logins that it slows, where that is not all.</summary>
    public double? Affects { get; init; }

    /// <summary>How many logins were under way at once to show it.</summary>
    public int? Concurrency { get; init; }

    /// <summary>The logins that it is in failed or hung.</summary>
    [JsonIgnore]
    public bool EndsLogins { get; init; }

    /// <summary>It says where time went, and not why.</summary>
    [JsonIgnore]
    public bool IsVague { get; init; }

    /// <summary>Its place, without where the evidence shows it.</summary>
    [JsonIgnore]
    public string? Place { get; init; }

    /// <summary>The ids of other explanations of the same time, which its fix says how to tell apart.</summary>
    [JsonIgnore]
    public IReadOnlyList<string> Rivals { get; init; } = [];

    /// <summary>Itself, and then each rival as a suspected cause.</summary>
    public IEnumerable<Cause> WithRivals() => [this, .. Rivals.Select(id => this with { Id = id, Basis = Basis.Suspected })];
}

/// <summary>A part that was measured on the server, in the slow logins too, and is fine.</summary>
public sealed record RuledOut(string Id, double Ms, Basis Basis = Basis.Measured)
{
    [JsonIgnore]
    public string Name { get; init; } = "";
}

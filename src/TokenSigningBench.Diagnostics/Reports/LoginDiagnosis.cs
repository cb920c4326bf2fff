using System.Text.Json.Serialization;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Diagnostics.Counting;
using TokenSigningBench.Diagnostics.Judging;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Reports;

/// <summary>
/// What all the evidence says of the logins, in words. It holds no user name, literal, query string, token or secret.
/// </summary>
/// <param name="Inside">The evidence that shows the worst, to which <paramref name="Logins"/> belongs too.</param>
public sealed record LoginDiagnosis(
    Health Health,
    string Summary,
    LoginStatistics Logins,
    IReadOnlyList<Cause> Causes,
    IReadOnlyList<Coverage> Coverage,
    Attribution Inside
)
{
    public IReadOnlyList<SymptomEntry> Symptoms { get; init; } = [];

    public IReadOnlyList<RuledOut> RuledOut { get; init; } = [];

    /// <summary>The gaps in the evidence.</summary>
    public IReadOnlyList<string> Doubts { get; init; } = [];

    public IReadOnlyList<string> Notes { get; init; } = [];

    /// <summary>The errors of keys, and those that go with no login.</summary>
    public IReadOnlyList<Finding> Findings { get; init; } = [];

    /// <summary>The first cause is a message that states a reason.</summary>
    public bool HasKnownReason { get; init; }

    /// <summary>Null if none was asked for.</summary>
    public GateResult? Gate { get; init; }
}

/// <param name="Ms">For each login or request that it slows.</param>
/// <param name="Share">Of such a login or request. Null where the evidence does not tie it to one.</param>
/// <param name="Where">The application's own method, the statement or the host and path called.</param>
/// <param name="ExpectedMs">The time of such a login if the fix takes all that it can.</param>
public sealed record Cause(
    string Id,
    double Ms,
    string Fix,
    string? Where = null,
    Basis Basis = Basis.Measured,
    double? Share = null,
    string? Endpoint = null,
    double? ExpectedMs = null
)
{
    /// <summary>The sentences that state it, with no last full stop, as its place may follow.</summary>
    public string Message { get; init; } = "";

    /// <summary>The share of logins that it slows or ends, where that is not all.</summary>
    public double? Affects { get; init; }

    /// <summary>How many logins were under way at once to show it.</summary>
    public int? Concurrency { get; init; }

    /// <summary>The ids of other explanations of the same time, which its fix says how to tell apart.</summary>
    [JsonIgnore]
    public IReadOnlyList<string> Rivals { get; init; } = [];

    /// <summary>Its place is no more than a line of the evidence.</summary>
    [JsonIgnore]
    public bool IsOnlyAtLine => Where?.StartsWith("line ", StringComparison.Ordinal) == true;

    /// <summary>The message and the place.</summary>
    public string InOneLine() =>
        Where is null ? $"{Message}."
        : IsOnlyAtLine ? $"{Message}. See {Where}."
        : $"{Message}: {Where}";

    /// <summary>Itself, and then each rival as a suspected cause.</summary>
    public IEnumerable<Cause> WithRivals() =>
        [this, .. Rivals.Select(id => this with { Id = id, Basis = Basis.Suspected })];
}

/// <param name="Requests">How many have it.</param>
/// <param name="Of">How many they are weighed against.</param>
/// <param name="Hours">The hours of the day that have nearly all of them, if some do.</param>
public sealed record SymptomEntry(
    SymptomKind Kind,
    string Endpoint,
    long Requests,
    long Of,
    DateTimeOffset? First = null,
    DateTimeOffset? Last = null,
    IReadOnlyList<int>? Hours = null
);

/// <summary>A part that was measured on the server, in the slow logins too, and is fine.</summary>
public sealed record RuledOut(string Id, double Ms, [property: JsonIgnore] string? Name, Basis Basis = Basis.Measured);

/// <summary>What a piece of evidence could see, and how much it did.</summary>
/// <param name="Kind">Null in a diagnosis that tsb 2 saved, and so are <paramref name="Steps"/>.</param>
public sealed record Coverage(
    string Source,
    IReadOnlyList<SpanKind> Sees,
    IReadOnlyList<string> Doubts,
    EvidenceKind? Kind = null,
    IReadOnlyList<StepEntry>? Steps = null
)
{
    /// <summary>Those to a step. With the next two, they are all that the evidence held.</summary>
    public long Requests { get; init; }

    public long OtherRequests { get; init; }

    public long LostRequests { get; init; }

    /// <summary>The hours of the day in which it has requests to a step.</summary>
    public IReadOnlyList<int>? Hours { get; init; }

    /// <summary>How many of <see cref="Requests"/> were kept as a sample.</summary>
    public long KeptRequests { get; init; }

    public long LostEvents { get; init; }

    public long LostLines { get; init; }

    /// <summary>The share of a usual login's time that no part accounts for.</summary>
    public double? Unattributed { get; init; }

    /// <summary>
    /// The other routes that are posted to: those that are slow or fail, or the busiest if no login was seen.
    /// </summary>
    public IReadOnlyList<OtherRoute>? OtherRoutes { get; init; }
}

/// <param name="AtOnce">The most that were under way at once, if several were.</param>
/// <param name="Cold">How many came first after a start or a long quiet, if any did.</param>
public sealed record StepEntry(
    string Endpoint,
    StepKind Kind,
    long Requests,
    long Passed,
    double? MedianMs = null,
    int? AtOnce = null,
    long? Cold = null
);

/// <summary>What one piece of evidence shows of a usual login.</summary>
/// <param name="LoginMs">Its mean.</param>
/// <param name="Logins">How many there are; 0 if the evidence shows none.</param>
public sealed record Attribution(string Source, double LoginMs, int Logins, IReadOnlyList<Stage> Waterfall)
{
    /// <summary>Null unless the evidence has a clock and spans several hours.</summary>
    public IReadOnlyList<HourOfDay>? Hours { get; init; }

    /// <summary>A log's longest, or null.</summary>
    public IReadOnlyList<Gap>? Gaps { get; init; }

    /// <summary>What would show more. Null where the evidence shows all that we can see.</summary>
    public string? NextStep { get; init; }
}

/// <summary>One row of the waterfall: a login's time at one endpoint, on one kind of work.</summary>
public sealed record Stage(string Endpoint, string Part, double Ms);

/// <summary>The logins of one hour of the day, over all the days of the evidence.</summary>
/// <param name="LoginMs">The sum of their steps' medians.</param>
/// <param name="Starts">How often the hour had the first login after a start.</param>
public sealed record HourOfDay(int Hour, int Logins, double LoginMs, double P95Ms, int Starts);

namespace TokenSigningBench.Core.Diagnostics.Model;

/// <summary>One HTTP request, as a reader found it.</summary>
/// <param name="Path">Raw: it may hold a query string or a user's name.</param>
/// <param name="Start">Null where the evidence has no clock.</param>
/// <param name="Parts">What it spent its time on, which may overlap or fall short. Asked only of a request that is kept.</param>
public sealed record ReportedRequest(
    string Method,
    string Path,
    DateTimeOffset? Start,
    double Ms,
    int? Status,
    Func<IEnumerable<Span>> Parts
)
{
    public Outcome Outcome { get; init; } = Outcomes.Of(Status);

    /// <summary>Its start is a clock's time, and not a time since the server started.</summary>
    public bool HasTimeOfDay { get; init; } = true;

    /// <summary>Whether a password was checked in it, which can be asked only at the end. Null if the evidence cannot tell.</summary>
    public Func<bool>? ChecksPassword { get; init; }

    /// <summary>How far off its start may be, as on a clock of whole seconds.</summary>
    public double ClockStepMs { get; init; } = 1;
}

/// <summary>A request that has its place on one clock with the others, and waits to be joined to its login.</summary>
/// <param name="Starts">How often the server had been seen to start before it.</param>
internal sealed record PlacedRequest(ReportedRequest Reported, string Endpoint, LoginStep Step, double StartMs, int Starts)
{
    public double EndMs => StartMs + Reported.Ms;

    public Outcome Outcome { get; set; } = Reported.Outcome;

    public Warmth Warmth { get; set; }

    public int AtOnce { get; set; }

    public TracedRequest ToTraced() => new(Endpoint, Step, Outcome, Reported.Status, Spans.Fit(Reported.Parts(), Reported.Ms));
}

namespace TokenSigningBench.Core.Traces;

/// <param name="Endpoint">The method and the path: <c>POST /connect/token</c>.</param>
/// <param name="StartMs">From any fixed moment. Evidence with no clock gives only the order.</param>
/// <param name="Status">Null where the evidence does not show it.</param>
/// <param name="Spans">They do not overlap, and their times add up to the request's.</param>
public sealed record TracedRequest(string Endpoint, double StartMs, double Ms, int? Status, IReadOnlyList<Span> Spans)
{
    /// <summary>Which of our own logins it belongs to.</summary>
    public LoginTag? Login { get; init; }

    /// <summary>How many requests it stands for, where only a sample is kept.</summary>
    public double Weight { get; init; } = 1;

    /// <summary>The hour of the day at which it began, by the evidence's own clock.</summary>
    public int? Hour { get; init; }

    /// <summary>What came before it at its endpoint.</summary>
    public Prelude Follows { get; init; }

    /// <summary>How many login requests were under way when it began, itself included.</summary>
    public int AtOnce { get; init; } = 1;

    /// <summary>We stopped waiting for it, so it took at least this long.</summary>
    public bool TimedOut { get; init; }

    /// <summary>Its lines could not be told from other requests', so its spans say less than the evidence could.</summary>
    public bool IsEntangled { get; init; }

    public bool ChecksPassword { get; init; } = LoginEndpoints.TakesPassword(Endpoint);
    public bool Signs { get; init; } = LoginEndpoints.IsToken(Endpoint);
}

public enum Prelude
{
    /// <summary>Other requests, not long before.</summary>
    Traffic,

    /// <summary>A long quiet, or the beginning of the evidence.</summary>
    Quiet,

    /// <summary>The server was seen to start.</summary>
    Start,
}

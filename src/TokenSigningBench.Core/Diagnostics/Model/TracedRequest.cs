namespace TokenSigningBench.Core.Diagnostics.Model;

/// <param name="Endpoint">The method and the route: <c>POST /connect/token</c>.</param>
/// <param name="Spans">They do not overlap, and their times add up to the request's.</param>
public sealed record TracedRequest(string Endpoint, LoginStep Step, Outcome Outcome, int? Status, IReadOnlyList<Span> Spans)
{
    /// <summary>A lower bound if it was abandoned or is still running.</summary>
    public double Ms => Spans.Sum(span => span.Ms);

    public bool Signs { get; init; } = Step == LoginStep.Token;
}

/// <summary>What a request is for, in the order of a login.</summary>
public enum LoginStep
{
    Push,
    Authorize,
    Page,
    Password,
    Consent,
    Callback,
    Token,

    /// <summary>Userinfo, introspection or the end of a session.</summary>
    Service,

    /// <summary>Discovery or the JWKS.</summary>
    Metadata,
}

public enum Outcome
{
    Succeeded,

    /// <summary>The server said no, as it should to a wrong password.</summary>
    Refused,

    /// <summary>It had not ended when the evidence did.</summary>
    Running,

    /// <summary>Its client stopped waiting.</summary>
    Abandoned,
    Failed,
}

public static class Outcomes
{
    // nginx's code for a client that has gone, which ASP.NET Core uses too.
    private const int ClientClosedRequest = 499;

    /// <summary>A browser or a proxy writes 0 or -1 where there was no reply. A 429 keeps out a user who did nothing wrong.</summary>
    public static Outcome Of(int? status) =>
        status switch
        {
            < 100 or ClientClosedRequest => Outcome.Abandoned,
            408 or 429 or >= 500 => Outcome.Failed,
            >= 400 => Outcome.Refused,
            _ => Outcome.Succeeded,
        };
}

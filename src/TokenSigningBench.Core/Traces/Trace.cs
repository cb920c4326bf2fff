using System.Text.RegularExpressions;
using TokenSigningBench.Core.Servers;

namespace TokenSigningBench.Core.Traces;

/// <summary>The login requests that some evidence shows. It holds no user name, literal, query string, token or secret.</summary>
/// <param name="Source">Where it came from, in words: "process 4121".</param>
/// <param name="Visible">The kinds of span that this evidence would show if they were there. Only those can be ruled out.</param>
public sealed record Trace(string Source, IReadOnlyList<TracedRequest> Requests, IReadOnlySet<SpanKind> Visible)
{
    /// <summary>The server whose code was seen to run.</summary>
    public ServerProfile? Server { get; init; }

    /// <summary>How many requests each endpoint had, where <see cref="Requests"/> are only a sample of them.</summary>
    public IReadOnlyDictionary<string, int>? Counts { get; init; }

    /// <summary>What limits the evidence, for the reader.</summary>
    public IReadOnlyList<string> Notes { get; init; } = [];

    /// <summary>A plain word at the start of a path looks like a route, so the one user name that we know is taken out by name.</summary>
    public Trace Without(string? userName)
    {
        if (string.IsNullOrEmpty(userName))
            return this;

        var asWord = new Regex($@"(?<![\p{{L}}\d]){Regex.Escape(userName)}(?![\p{{L}}\d])", RegexOptions.IgnoreCase);
        string Hide(string text) => asWord.Replace(text, "…");
        Span Clean(Span span) => span.Target is null ? span : span with { Target = Hide(span.Target) };
        return this with
        {
            Requests =
            [
                .. Requests.Select(request => request with { Endpoint = Hide(request.Endpoint), Spans = [.. request.Spans.Select(Clean)] }),
            ],
        };
    }
}

/// <param name="Endpoint">The method and the path: <c>POST /connect/token</c>.</param>
/// <param name="Status">Null where the evidence does not show it.</param>
/// <param name="Spans">They do not overlap, and their times add up to the request's.</param>
public sealed record TracedRequest(string Endpoint, double StartMs, double Ms, int? Status, IReadOnlyList<Span> Spans)
{
    /// <summary>Which of our own logins it belongs to.</summary>
    public LoginTag? Login { get; init; }
}

/// <summary>The time that a request spent on one thing.</summary>
/// <param name="StartMs">When it first did so, from the start of the request.</param>
/// <param name="Target">The statement, or the host and path called.</param>
/// <param name="Caller">The application's own method nearest to the cost, or failing that a library's.</param>
public sealed record Span(SpanKind Kind, double StartMs, double Ms, string? Target = null, string? Caller = null)
{
    /// <summary>Equal for runs of the same statement, and never printed.</summary>
    public string? Shape { get; init; }

    /// <summary>A thread was held for the wait.</summary>
    public bool Blocks { get; init; }
}

public enum SpanKind
{
    /// <summary>The server's and ASP.NET Core's own work, and whatever nothing else accounts for.</summary>
    Framework,
    Signing,
    KeyLoading,
    RemoteSigner,
    PasswordHash,
    ClientSecretHash,

    /// <summary>One run of one statement, with reading its rows.</summary>
    Query,
    OutgoingCall,
    OwnCode,
    Lock,
    Gc,
    Throttled,

    /// <summary>Ready to go on, while the pool's threads were blocked.</summary>
    Starved,

    /// <summary>Ready to go on, while the pool's threads were computing.</summary>
    Queued,
}

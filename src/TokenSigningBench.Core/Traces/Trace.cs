using System.Text.RegularExpressions;
using TokenSigningBench.Core.Servers;

namespace TokenSigningBench.Core.Traces;

/// <summary>The login requests that some evidence shows. It holds no user name, literal, query string, token or secret.</summary>
/// <param name="Source">Where it came from, in words: "process 4121".</param>
/// <param name="Visible">The kinds of span that this evidence would show if they were there. Only those can be ruled out.</param>
public sealed record Trace(string Source, IReadOnlyList<TracedRequest> Requests, IReadOnlySet<SpanKind> Visible)
{
    public EvidenceKind Kind { get; init; }

    /// <summary>The server whose code was seen to run.</summary>
    public ServerProfile? Server { get; init; }

    /// <summary>Requests for discovery and the JWKS, which are no part of a login.</summary>
    public IReadOnlyList<TracedRequest> Metadata { get; init; } = [];

    /// <summary>Queries and calls that could not be tied to a request. Each time is that of one occasion.</summary>
    public IReadOnlyList<Span> Loose { get; init; } = [];

    /// <summary>The longest silences of a log, longest first.</summary>
    public IReadOnlyList<Gap> Gaps { get; init; } = [];

    /// <summary>How late Kestrel's heartbeat was, each time that it warned of a starved thread pool.</summary>
    public IReadOnlyList<double> LateHeartbeatsMs { get; init; } = [];

    /// <summary>The one command or setting that would show what this evidence cannot.</summary>
    public string NextStep { get; init; } = "On a .NET server, run tsb diagnose --pid ID while people log in.";

    /// <summary>It shows threads and collections, so a slow moment has a cause of its own and need not be told from the others.</summary>
    public bool SeesRuntime => Visible.Contains(SpanKind.Starved);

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

/// <summary>Traces of one kind can be joined. Those of different kinds may show the same logins.</summary>
public enum EvidenceKind
{
    Watch,
    Log,
    Spans,
    Har,
}

using TokenSigningBench.Client;
using TokenSigningBench.Diagnostics.Counting;
using TokenSigningBench.Diagnostics.Privacy;

namespace TokenSigningBench.Diagnostics.Reading.Url;

/// <summary>One request as it was timed from here, with none of our secrets in it.</summary>
/// <param name="Step">The name of its <see cref="Hop"/> or document; empty if a login got no reply to it.</param>
/// <param name="Endpoint">The method and the path: <c>POST /connect/token</c>.</param>
public sealed record SeenRequest(string Step, string Endpoint, double Ms)
{
    public Outcome Outcome { get; init; }

    public int? Status { get; init; }

    public RequestTag? Tag { get; init; }

    /// <summary>What the server said, if it ended the login here. It is masked when it is heard.</summary>
    public string? Complaint { get; init; }

    /// <summary>What its Server-Timing header said, which is only shown.</summary>
    public IReadOnlyDictionary<string, double> ReportedMs { get; init; } = new Dictionary<string, double>();

    internal static SeenRequest Of(string step, Reply reply, LoginSettings? login, Outcome outcome = Outcome.Succeeded)
    {
        string Mask(string text) => login?.Mask(text) ?? text;
        var path = Mask(reply.Uri.AbsolutePath);
        var known = new Steps(
            (login?.PlainAddress ?? login?.ScriptAddress) is { } named ? [named.AbsolutePath] : []
        ).Find(reply.Method.Method, path);
        return new(step, known?.Endpoint ?? $"{reply.Method} {Redaction.PostedPath(path)}", reply.Ms)
        {
            Outcome = outcome,
            Status = reply.Status > 0 ? reply.Status : null,
            Tag = reply.Tag,
            ReportedMs = ServerTiming.Parse(Mask(reply.ServerTiming ?? "")),
        };
    }
}

/// <summary>The requests of a login, up to the first that did not succeed.</summary>
/// <param name="AtOnce">How many we made at once.</param>
public sealed record SeenLogin(IReadOnlyList<SeenRequest> Requests, int AtOnce = 1)
{
    public Outcome Outcome => Requests[^1].Outcome;
}

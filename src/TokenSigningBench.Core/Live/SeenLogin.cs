using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Live;

/// <summary>One request as it was timed from here, with nothing in it that may not be printed.</summary>
/// <param name="Step">The name of its <see cref="Hop"/> or document; empty for a login that we stopped waiting for.</param>
/// <param name="Endpoint">The method and the path: <c>POST /connect/token</c>.</param>
public sealed record SeenRequest(string Step, string Endpoint, double Ms)
{
    /// <summary>What its Server-Timing header said.</summary>
    public IReadOnlyDictionary<string, double> ReportedMs { get; init; } = new Dictionary<string, double>();

    /// <summary>We stopped waiting for it, so its time is only a lower bound.</summary>
    public bool TimedOut { get; init; }

    internal static SeenRequest Of(Hop hop, LoginSettings login) =>
        new(hop.Step, EndpointOf(hop.Reply.Method, hop.Reply.Uri, login), hop.Reply.Ms)
        {
            ReportedMs = ServerTiming.Parse(login.Mask(hop.Reply.ServerTiming ?? "")),
        };

    internal static SeenRequest Of(NoReplyException stall, LoginSettings login) =>
        new("", EndpointOf(stall.Method, stall.Uri, login), stall.WaitedMs) { TimedOut = true };

    private static string EndpointOf(HttpMethod method, Uri uri, LoginSettings login) =>
        $"{method} {Redaction.Path(login.Mask(uri.AbsolutePath))}";
}

/// <summary>The requests of a login that succeeded, or the one request at which we stopped waiting for a login.</summary>
public sealed record SeenLogin(IReadOnlyList<SeenRequest> Requests)
{
    public double Ms => Requests.Sum(request => request.Ms);

    public bool TimedOut => Requests.Any(request => request.TimedOut);

    internal static SeenLogin Of(IEnumerable<Hop> hops, LoginSettings login) => new([.. hops.Select(hop => SeenRequest.Of(hop, login))]);
}

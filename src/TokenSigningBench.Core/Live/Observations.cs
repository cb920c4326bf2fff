using TokenSigningBench.Core.Statistics;

namespace TokenSigningBench.Core.Live;

/// <summary>The times of one step, over all samples.</summary>
/// <param name="Requests">How many HTTP requests the step takes.</param>
/// <param name="ServerTimingMs">The medians of what the server said about itself.</param>
public sealed record Step(
    string Name,
    double MedianMs,
    double P95Ms,
    int Requests = 1,
    IReadOnlyDictionary<string, double>? ServerTimingMs = null
)
{
    public const string Dns = "dns",
        Connect = "connect",
        Tls = "tls",
        Discovery = "discovery",
        Jwks = "jwks";
    public const string SessionWithCode = "authorize-with-session",
        SessionWithIdToken = "authorize-with-id-token";

    public static Step Of(string name, IReadOnlyList<double> samplesMs) => new(name, samplesMs.Median(), samplesMs.Percentile(0.95));

    /// <param name="samples">Each sample's requests in this step.</param>
    public static Step Of(string name, IReadOnlyList<IReadOnlyList<SeenRequest>> samples)
    {
        var medians = samples
            .SelectMany(sample =>
                sample.SelectMany(request => request.ReportedMs).AggregateBy(metric => metric.Key, 0.0, (ms, metric) => ms + metric.Value)
            )
            .GroupBy(metric => metric.Key, metric => metric.Value)
            .Take(ServerTiming.MostMetrics)
            .ToDictionary(metric => metric.Key, metric => metric.Median());
        return Of(name, [.. samples.Select(sample => sample.Sum(request => request.Ms))]) with
        {
            Requests = samples[^1].Count,
            ServerTimingMs = medians.Count > 0 ? medians : null,
        };
    }
}

/// <summary>What a live server was seen to do. The verdict is a pure function of this and of local timings.</summary>
/// <param name="Metadata">The connection, discovery and the JWKS.</param>
/// <param name="InTurn">The logins that were made one after another, but for the first.</param>
/// <param name="Probes">Authorize with a session: without an id_token, and with one.</param>
/// <param name="Flow">The response type or grant that was timed.</param>
public sealed record Observations(
    IReadOnlyList<Step> Metadata,
    IReadOnlyList<SeenLogin> InTurn,
    IReadOnlyList<Step> Probes,
    string? Flow,
    IReadOnlyList<string> Notes
)
{
    /// <summary>The login that warmed the server up and gave any consent, which is no sample of a usual one.</summary>
    public SeenLogin? First { get; init; }

    public IReadOnlyList<SeenLogin> AtOnce { get; init; } = [];

    /// <summary>The first request for discovery and the first for the JWKS, which may have woken the server.</summary>
    public IReadOnlyList<SeenRequest> FirstDocuments { get; init; } = [];

    /// <summary>The later requests for them.</summary>
    public IReadOnlyList<SeenRequest> Documents { get; init; } = [];

    /// <summary>The token reply had a refresh token.</summary>
    public bool IssuesRefreshToken { get; init; }

    /// <summary>The token reply had an id_token.</summary>
    public bool IssuesIdToken { get; init; }

    /// <summary>Those of the authorize and token endpoints, from discovery.</summary>
    public IReadOnlyList<string> LoginPaths { get; init; } = [];

    /// <summary>The logins in turn that succeeded. Only they are timings.</summary>
    public IReadOnlyList<SeenLogin> Timed => [.. InTurn.Where(login => !login.TimedOut)];

    /// <summary>The steps of one login, in order; empty if none was timed.</summary>
    public IReadOnlyList<Step> Login =>
        Timed is [.., var last] ? [.. last.Requests.Select(request => request.Step).Distinct().Select(StepOf)] : [];

    /// <summary>A TCP handshake is one round trip. A warm discovery request cannot be less than one either.</summary>
    public double RoundTripMs =>
        Metadata.Where(step => step.Name is Step.Connect or Step.Discovery).Select(step => step.MedianMs).DefaultIfEmpty(0).Min();

    private Step StepOf(string name) =>
        Step.Of(name, [.. Timed.Select(login => login.Requests.Where(request => request.Step == name).ToList())]);
}

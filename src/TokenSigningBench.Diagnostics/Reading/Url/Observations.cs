using TokenSigningBench.Client;
using TokenSigningBench.Common.Statistics;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Reading.Url;

/// <summary>The times of one step, over all samples.</summary>
/// <param name="Requests">How many HTTP requests the step takes.</param>
/// <param name="ServerTimingMs">The medians of what the server said about itself.</param>
public sealed record TimedStep(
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

    public static TimedStep Of(string name, IReadOnlyList<double> samplesMs) =>
        new(name, samplesMs.Median(), samplesMs.Percentile(0.95));

    /// <param name="samples">Each sample's requests in this step.</param>
    public static TimedStep Of(string name, IReadOnlyList<IReadOnlyList<SeenRequest>> samples)
    {
        var medians = samples
            .SelectMany(sample =>
                sample
                    .SelectMany(request => request.ReportedMs)
                    .AggregateBy(metric => metric.Key, 0.0, (ms, metric) => ms + metric.Value)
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

/// <summary>What a live server was seen to do. Its evidence is a pure function of this and of local timings.</summary>
/// <param name="Metadata">The connection, discovery and the JWKS.</param>
/// <param name="Logins">The first warmed the server up, and gave any consent.</param>
/// <param name="Probes">Authorize with a session: without an id_token, and with one.</param>
/// <param name="Flow">The response type or grant that was timed.</param>
public sealed record Observations(
    IReadOnlyList<TimedStep> Metadata,
    IReadOnlyList<SeenLogin> Logins,
    IReadOnlyList<TimedStep> Probes,
    string? Flow,
    IReadOnlyList<Caveat> Caveats
)
{
    /// <summary>The requests for discovery and the JWKS. The first of each may have woken the server.</summary>
    public IReadOnlyList<SeenRequest> Documents { get; init; } = [];

    /// <summary>Whom we logged in as, which must not be printed.</summary>
    public string? User { get; init; }

    /// <summary>The error to end with, if the server refused our user.</summary>
    public MeasurementException? Refusal { get; init; }

    /// <summary>The server takes each one-time code once, so our user cannot make logins at once.</summary>
    public bool WaitsForCodes { get; init; }

    /// <summary>The token reply had a refresh token.</summary>
    public bool IssuesRefreshToken { get; init; }

    /// <summary>The token reply had an id_token.</summary>
    public bool IssuesIdToken { get; init; }

    /// <summary>Those of the authorize and token endpoints, from discovery.</summary>
    public IReadOnlyList<(string Path, StepKind Kind)> Discovered { get; init; } = [];

    /// <summary>The warm logins in turn that succeeded. Only they give the steps' times.</summary>
    public IReadOnlyList<SeenLogin> Timed =>
        [.. Logins.Skip(1).Where(login => login is { Outcome: Outcome.Succeeded, AtOnce: 1 })];

    public IReadOnlyList<TimedStep> Steps =>
        [
            .. Metadata,
            .. Timed
                .TakeLast(1)
                .SelectMany(last => last.Requests)
                .Select(request => request.Step)
                .Distinct()
                .Select(StepOf),
            .. Probes,
        ];

    /// <summary>A TCP handshake is one round trip. A warm discovery request cannot be less than one either.</summary>
    public double RoundTripMs =>
        Metadata
            .Where(step => step.Name is TimedStep.Connect or TimedStep.Discovery)
            .Select(step => step.MedianMs)
            .DefaultIfEmpty(0)
            .Min();

    private TimedStep StepOf(string name) =>
        TimedStep.Of(name, [.. Timed.Select(login => login.Requests.Where(request => request.Step == name).ToList())]);
}

using System.Globalization;
using System.Text.RegularExpressions;
using TokenSigningBench.Core.Statistics;

namespace TokenSigningBench.Core.Live;

/// <summary>The times of one step, over all samples.</summary>
/// <param name="Requests">How many HTTP requests the step takes.</param>
/// <param name="ServerTimingMs">The medians of what the server said about itself. The verdict does not use them.</param>
public sealed partial record Step(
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
    public static Step Of(string name, IReadOnlyList<IReadOnlyList<Reply>> samples)
    {
        var medians = samples
            .SelectMany(ServerTimings)
            .GroupBy(part => part.Key, part => part.Value)
            .Take(20)
            .ToDictionary(part => part.Key, part => part.Median());
        return Of(name, [.. samples.Select(sample => sample.Sum(reply => reply.Ms))]) with
        {
            Requests = samples[^1].Count,
            ServerTimingMs = medians.Count > 0 ? medians : null,
        };
    }

    private static IEnumerable<KeyValuePair<string, double>> ServerTimings(IReadOnlyList<Reply> sample) =>
        sample
            .SelectMany(reply => Timing().Matches(reply.ServerTiming ?? ""))
            .GroupBy(match => match.Groups[1].Value, match => double.Parse(match.Groups[2].ValueSpan, CultureInfo.InvariantCulture))
            .Select(part => KeyValuePair.Create(part.Key, part.Sum()));

    [GeneratedRegex(@"(?:^|,)\s*([\w-]{1,30})[^,]{0,80}?;\s*dur=([0-9]{1,9}(?:\.[0-9]{1,9})?)")]
    private static partial Regex Timing();
}

/// <summary>What a live server was seen to do. The verdict is a pure function of this and of local timings.</summary>
/// <param name="Metadata">The connection, discovery and the JWKS.</param>
/// <param name="Login">The steps of one login, in order; empty if none was timed.</param>
/// <param name="Probes">Authorize with a session: without an id_token, and with one.</param>
/// <param name="Flow">The response type or grant that was timed.</param>
public sealed record Observations(
    IReadOnlyList<Step> Metadata,
    IReadOnlyList<Step> Login,
    IReadOnlyList<Step> Probes,
    string? Flow,
    IReadOnlyList<string> Notes
)
{
    /// <summary>The token reply had a refresh token.</summary>
    public bool IssuesRefreshToken { get; init; }

    /// <summary>Those of the authorize and token endpoints, from discovery.</summary>
    public IReadOnlyList<string> LoginPaths { get; init; } = [];

    /// <summary>A TCP handshake is one round trip. A warm discovery request cannot be less than one either.</summary>
    public double RoundTripMs =>
        Metadata.Where(step => step.Name is Step.Connect or Step.Discovery).Select(step => step.MedianMs).DefaultIfEmpty(0).Min();
}

using TokenSigningBench.Client;

namespace TokenSigningBench.Diagnostics.Reading.Url;

/// <summary>Times discovery and the JWKS, over new connections and over a warm one.</summary>
internal sealed class MetadataTimer(
    Func<TimedHttpClient> connect,
    TimedHttpClient warm,
    int samples,
    CancellationToken cancellation
)
{
    private const int ColdSamples = 3;

    private readonly List<SeenRequest> _requests = [];
    private readonly List<ConnectionTimes> _connections = [];

    public IReadOnlyList<SeenRequest> Requests => _requests;

    public async Task<List<TimedStep>> RunAsync(Provider provider)
    {
        TimedStep[] documents =
        [
            .. await TimeAsync(TimedStep.Discovery, provider.Discovery),
            .. await TimeAsync(TimedStep.Jwks, provider.Jwks),
        ];
        return [.. StepsOf([.. _connections.Take(ColdSamples)]), .. documents];
    }

    public static TimedStep[] StepsOf(List<ConnectionTimes> connections) =>
        [
            .. StepIfTimed(TimedStep.Dns, connections.Select(made => made.DnsMs)),
            .. StepIfTimed(TimedStep.Connect, connections.Select(made => made.ConnectMs)),
            .. StepIfTimed(TimedStep.Tls, connections.Select(made => made.TlsMs).OfType<double>()),
        ];

    private static TimedStep[] StepIfTimed(string name, IEnumerable<double> samplesMs) =>
        samplesMs.ToList() is [_, ..] timed ? [TimedStep.Of(name, timed)] : [];

    private async Task<TimedStep[]> TimeAsync(string name, Uri uri)
    {
        List<double> coldMs = [];
        List<double> warmMs = [];
        try
        {
            for (var i = 0; i < ColdSamples; i++)
            {
                using var fresh = connect();
                var reply = await GetAsync(fresh, name, uri);
                _connections.AddRange(fresh.Connections);
                if (reply.Status == 200)
                    coldMs.Add(reply.Ms + fresh.Connections.Sum(made => made.TotalMs));
            }

            for (var i = 0; i < samples; i++)
            {
                if (await GetAsync(warm, name, uri) is { Status: 200 } reply)
                    warmMs.Add(reply.Ms);
            }
        }
        catch (MeasurementException error) when (NoReplyException.In(error) is { } silence)
        {
            _requests.Add(SeenRequest.Of(name, silence.Reply, null, silence.Outcome));
        }

        return [.. StepIfTimed($"{name}-cold", coldMs), .. StepIfTimed(name, warmMs)];
    }

    private async Task<Reply> GetAsync(TimedHttpClient over, string name, Uri uri)
    {
        var reply = await Provider.GetAsync(over, uri, cancellation);
        _requests.Add(SeenRequest.Of(name, reply, null, reply.Status == 200 ? Outcome.Succeeded : Outcome.Failed));
        return reply;
    }
}

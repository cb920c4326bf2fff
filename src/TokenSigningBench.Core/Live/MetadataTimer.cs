using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Live;

/// <summary>Times discovery and the JWKS, over new connections and over a warm one.</summary>
internal sealed class MetadataTimer(Func<TimedHttpClient> connect, TimedHttpClient warm, int samples, CancellationToken cancellation)
{
    private const int ColdSamples = 3;

    private readonly List<SeenRequest> _requests = [];

    public IReadOnlyList<SeenRequest> Requests => _requests;

    public static SeenRequest Seen(string name, Uri uri, double ms) => new(name, $"GET {Redaction.Path(uri.AbsolutePath)}", ms);

    public async Task<List<Step>> RunAsync(Provider provider)
    {
        var (discovery, connections) = await TimeAsync(Step.Discovery, provider.Discovery);
        var jwks = await TimeAsync(Step.Jwks, provider.Jwks);
        return
        [
            .. StepIfTimed(Step.Dns, connections.Select(made => made.DnsMs)),
            .. StepIfTimed(Step.Connect, connections.Select(made => made.ConnectMs)),
            .. StepIfTimed(Step.Tls, connections.Select(made => made.TlsMs).OfType<double>()),
            .. discovery,
            .. jwks.Steps,
        ];
    }

    private static Step[] StepIfTimed(string name, IEnumerable<double> samplesMs) =>
        samplesMs.ToList() is [_, ..] timed ? [Step.Of(name, timed)] : [];

    private async Task<DocumentTimes> TimeAsync(string name, Uri uri)
    {
        List<ConnectionTimes> connections = [];
        List<double> coldMs = [];
        List<double> warmMs = [];
        try
        {
            for (var i = 0; i < ColdSamples; i++)
            {
                using var fresh = connect();
                var reply = await GetAsync(fresh, name, uri);
                connections.Add(reply.Connection ?? new(0, 0, null));
                coldMs.Add(reply.Ms + connections[^1].TotalMs);
            }

            for (var i = 0; i < samples; i++)
                warmMs.Add((await GetAsync(warm, name, uri)).Ms);
        }
        catch (MeasurementException error) when (NoReplyException.In(error) is { } stall)
        {
            _requests.Add(Seen(name, uri, stall.WaitedMs) with { TimedOut = true });
        }

        return new([.. StepIfTimed($"{name}-cold", coldMs), .. StepIfTimed(name, warmMs)], connections);
    }

    private async Task<Reply> GetAsync(TimedHttpClient over, string name, Uri uri)
    {
        var reply = await Provider.GetAsync(over, uri, cancellation);
        if (reply.Status != 200)
            throw new MeasurementException($"Step {name}: {Trust.Show(uri)} answered at first, and then with {reply.Status}.");

        _requests.Add(Seen(name, uri, reply.Ms));
        return reply;
    }

    private sealed record DocumentTimes(Step[] Steps, List<ConnectionTimes> Connections);
}

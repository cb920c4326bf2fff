using TokenSigningBench.Core.Inputs;
using TokenSigningBench.Core.Servers;

namespace TokenSigningBench.Core.Live;

/// <summary>Times a live provider from outside, one request after another.</summary>
public sealed class Prober(Func<TimedHttpClient> connect, int samples, Action<string> progress, CancellationToken cancellation)
{
    private const int ColdSamples = 3;

    private readonly List<string> _notes = [];

    // The two differ by exactly one id_token.
    private readonly List<Probe> _probes = [new(Step.SessionWithCode, "code", []), new(Step.SessionWithIdToken, "code id_token", [])];

    /// <summary>False where signing is measured inside the server, so that the extra requests would tell nothing.</summary>
    public bool ProbesSigning { get; init; } = true;

    /// <summary>Returns the timings, and the keys and a token as inputs to judge.</summary>
    public async Task<(Observations Seen, IReadOnlyList<InputContents> Found)> RunAsync(Uri address, LoginSettings? login)
    {
        using var http = connect();
        progress("Timing discovery and the JWKS");
        var provider = await Provider.DiscoverAsync(http, address, cancellation);
        var jwks = await ReadKeysAsync(http, provider, cancellation);
        var metadata = await TimeMetadataAsync(http, provider);
        if (login is null)
        {
            return (
                new(metadata, [], [], null, _notes)
                {
                    LoginPaths = [.. new[] { provider.Authorize, provider.Token }.OfType<Uri>().Select(uri => uri.AbsolutePath)],
                },
                [jwks]
            );
        }

        var party = new RelyingParty(http, provider, login, [.. jwks.Keys], cancellation);
        var browserCookies = login.Cookie is null ? null : CookieJar.FromHeader(login.Cookie, address);
        progress(login.HasLogin ? "Logging in" : "Requesting tokens");
        List<Attempt> attempts = [];
        for (var i = 0; i <= samples; i++)
        {
            var session = browserCookies ?? new();
            attempts.Add(login.HasLogin ? await LogInAsync(party, provider, login, session) : await party.ClientCredentialsAsync());
        }

        // The first of each warms the server up and gives any consent, so it is not timed.
        var last = attempts[^1];
        var steps = last
            .Hops.Select(hop => hop.Step)
            .Distinct()
            .Select(name => Step.Of(name, [.. attempts.Skip(1).Select(attempt => attempt.Replies(name))]));
        var probes = _probes.Where(probe => probe.Samples.Count > 1).Select(probe => Step.Of(probe.Name, probe.Samples[1..]));
        var flow = login.HasLogin ? login.ResponseType : Scenarios.ClientCredentials;
        var seen = new Observations(metadata, [.. steps], [.. probes], flow, _notes) { IssuesRefreshToken = last.RefreshToken is not null };

        var source = InputSource.FromText(login.HasLogin ? "the id_token" : "the access token", last.IdToken ?? last.AccessToken ?? "");
        var token = InputReader.Read(source, new(), cancellation);
        return (seen, token.IsEmpty ? [jwks] : [jwks, token]);
    }

    public static async Task<InputContents> ReadKeysAsync(TimedHttpClient http, Provider provider, CancellationToken cancellation)
    {
        var reply = await Provider.GetAsync(http, provider.Jwks, cancellation);
        var keys = InputReader.Read(InputSource.FromText("the JWKS", reply.Body), new(), cancellation);
        if (reply.Status != 200 || !keys.Keys.Any())
            throw new MeasurementException($"Step jwks: {Trust.Show(reply.Uri)} answered {reply.Status}, with no key that we can read.");

        keys.Clues.UnionWith(ServerProfiles.CluesInJwksAddress(provider.Jwks));
        return keys;
    }

    private async Task<List<Step>> TimeMetadataAsync(TimedHttpClient http, Provider provider)
    {
        var (discovery, connections) = await TimeDocumentAsync(http, Step.Discovery, provider.Discovery);
        var jwks = await TimeDocumentAsync(http, Step.Jwks, provider.Jwks);
        var dns = Step.Of(Step.Dns, [.. connections.Select(made => made.DnsMs)]);
        var tcp = Step.Of(Step.Connect, [.. connections.Select(made => made.ConnectMs)]);
        Step[] tls = connections[0].TlsMs is null ? [] : [Step.Of(Step.Tls, [.. connections.Select(made => made.TlsMs ?? 0)])];
        return [dns, tcp, .. tls, .. discovery, .. jwks.Steps];
    }

    private async Task<DocumentTimes> TimeDocumentAsync(TimedHttpClient http, string name, Uri uri)
    {
        async Task<Reply> GetAsync(TimedHttpClient over) =>
            await Provider.GetAsync(over, uri, cancellation) is { Status: 200 } reply
                ? reply
                : throw new MeasurementException($"Step discovery: {Trust.Show(uri)} answered at first, and then failed.");

        List<ConnectionTimes> connections = [];
        List<double> coldMs = [];
        for (var i = 0; i < ColdSamples; i++)
        {
            using var fresh = connect();
            var reply = await GetAsync(fresh);
            connections.Add(reply.Connection ?? new(0, 0, null));
            coldMs.Add(reply.Ms + connections[^1].TotalMs);
        }

        List<double> warmMs = [];
        for (var i = 0; i < samples; i++)
            warmMs.Add((await GetAsync(http)).Ms);
        return new([Step.Of($"{name}-cold", coldMs), Step.Of(name, warmMs)], connections);
    }

    // The probes follow every login, so that a busy moment slows all three alike.
    private async Task<Attempt> LogInAsync(RelyingParty party, Provider provider, LoginSettings login, CookieJar session)
    {
        var attempt = await party.LogInAsync(session, login.ResponseType, mayLogIn: true);
        foreach (var probe in ProbesSigning ? _probes.ToList() : [])
        {
            try
            {
                if (!provider.ResponseTypes.Contains(probe.ResponseType))
                    throw new MeasurementException("Discovery does not list that response type.");
                var probed = await party.LogInAsync(session, probe.ResponseType, mayLogIn: false, redeem: false);
                probe.Samples.Add([.. probed.Hops.Select(hop => hop.Reply)]);
            }
            catch (MeasurementException refused)
            {
                _notes.Add($"The optional probe with response type '{probe.ResponseType}' was skipped. {refused.Message}");
                _probes.Remove(probe);
            }
        }
        return attempt;
    }

    private sealed record Probe(string Name, string ResponseType, List<IReadOnlyList<Reply>> Samples);

    private sealed record DocumentTimes(Step[] Steps, List<ConnectionTimes> Connections);
}

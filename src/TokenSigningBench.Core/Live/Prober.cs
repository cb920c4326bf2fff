using TokenSigningBench.Core.Inputs;
using TokenSigningBench.Core.Servers;

namespace TokenSigningBench.Core.Live;

/// <summary>Times a live provider from outside, one request after another.</summary>
public sealed class Prober(Func<TimedHttpClient> connect, int samples, Action<string> progress, CancellationToken cancellation)
{
    private const int ColdSamples = 3;

    private readonly List<string> _notes = [];

    // The two differ by exactly one id_token.
    private readonly Dictionary<(string Name, string Type), List<IReadOnlyList<Reply>>> _probes = new()
    {
        [(Step.SessionWithCode, "code")] = [],
        [(Step.SessionWithIdToken, "code id_token")] = [],
    };

    /// <summary>Returns the timings, and the keys and a token as inputs to judge.</summary>
    public async Task<(Observations Seen, IReadOnlyList<InputContents> Found)> RunAsync(Uri address, LoginSettings? login)
    {
        using var http = connect();
        progress("Timing discovery and the JWKS");
        var provider = await Provider.DiscoverAsync(http, address, cancellation);
        var jwks = await ReadKeysAsync(http, provider, cancellation);
        var metadata = await TimeMetadataAsync(http, provider);
        if (login is null)
            return (new(metadata, [], [], null, _notes), [jwks]);

        var party = new RelyingParty(http, provider, login, [.. jwks.Keys], cancellation);
        var cookies = login.Cookie is null ? new CookieJar() : CookieJar.FromHeader(login.Cookie, address);
        progress(login.HasLogin ? "Logging in" : "Requesting tokens");

        // The first one warms the server up and gives any consent, so it is not timed.
        List<Attempt> attempts = [];
        for (var i = 0; i <= samples; i++)
        {
            attempts.Add(
                await (
                    login.HasLogin
                        ? party.LogInAsync(login.Cookie is null ? cookies = new() : cookies, login.ResponseType, mayLogIn: true)
                        : party.ClientCredentialsAsync()
                )
            );
            if (login.HasLogin)
                await ProbeAsync(party, provider, cookies);
        }

        var steps = attempts[^1]
            .Hops.Select(hop => hop.Step)
            .Distinct()
            .Select(name =>
                Step.Of(
                    name,
                    [
                        .. attempts
                            .Skip(1)
                            .Select(attempt =>
                                (IReadOnlyList<Reply>)[.. attempt.Hops.Where(hop => hop.Step == name).Select(hop => hop.Reply)]
                            ),
                    ]
                )
            );
        List<Step> probes =
        [
            .. _probes.Where(probe => probe.Value.Count > 1).Select(probe => Step.Of(probe.Key.Name, [.. probe.Value.Skip(1)])),
        ];
        var token = InputReader.Read(
            InputSource.FromText(login.HasLogin ? "the id_token" : "the access token", attempts[^1].IdToken ?? attempts[^1].AccessToken!),
            new(),
            cancellation
        );
        var seen = new Observations(metadata, [.. steps], probes, login.HasLogin ? login.ResponseType : Scenarios.ClientCredentials, _notes)
        {
            IssuesRefreshToken = attempts[^1].RefreshToken is not null,
        };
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
        async Task<Reply> GetAsync(TimedHttpClient over, Uri uri) =>
            await Provider.GetAsync(over, uri, cancellation) is { Status: 200 } reply
                ? reply
                : throw new MeasurementException($"Step discovery: {Trust.Show(uri)} answered at first, and then failed.");

        List<Step> steps = [];
        List<ConnectionTimes> connections = [];
        foreach (var (name, uri) in new[] { (Step.Discovery, provider.Discovery), (Step.Jwks, provider.Jwks) })
        {
            List<double> cold = [],
                warm = [];
            for (var i = 0; i < ColdSamples; i++)
            {
                using var fresh = connect();
                var reply = await GetAsync(fresh, uri);
                var made = reply.Connection ?? new(0, 0, null);
                connections.AddRange(name == Step.Discovery ? [made] : []);
                cold.Add(reply.Ms + made.DnsMs + made.ConnectMs + (made.TlsMs ?? 0));
            }

            for (var i = 0; i < samples; i++)
                warm.Add((await GetAsync(http, uri)).Ms);
            steps.AddRange([Step.Of($"{name}-cold", cold), Step.Of(name, warm)]);
        }

        Step[] tls = connections[0].TlsMs is null ? [] : [Step.Of(Step.Tls, [.. connections.Select(made => made.TlsMs ?? 0)])];
        return
        [
            Step.Of(Step.Dns, [.. connections.Select(made => made.DnsMs)]),
            Step.Of(Step.Connect, [.. connections.Select(made => made.ConnectMs)]),
            .. tls,
            .. steps,
        ];
    }

    // After every login, so that a busy moment slows the login and both probes alike.
    private async Task ProbeAsync(RelyingParty party, Provider provider, CookieJar session)
    {
        foreach (var ((name, type), replies) in _probes.ToList())
        {
            try
            {
                var attempt = provider.ResponseTypes.Contains(type)
                    ? await party.LogInAsync(session, type, mayLogIn: false, redeem: false)
                    : throw new MeasurementException("Discovery does not list that response type.");
                replies.Add([.. attempt.Hops.Select(hop => hop.Reply)]);
            }
            catch (MeasurementException refused)
            {
                _notes.Add($"The optional probe with response type '{type}' was skipped. {refused.Message}");
                _probes.Remove((name, type));
            }
        }
    }
}

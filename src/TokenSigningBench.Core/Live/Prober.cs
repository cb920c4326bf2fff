using TokenSigningBench.Core.Inputs;
using TokenSigningBench.Core.Servers;

namespace TokenSigningBench.Core.Live;

/// <summary>Times a live provider from outside.</summary>
public sealed class Prober(Func<TimedHttpClient> connect, int samples, Action<string> progress, CancellationToken cancellation)
{
    /// <summary>The name of the published keys, as an input.</summary>
    public const string JwksSource = "the JWKS";

    /// <summary>The server is also watched from inside, so that probes and further samples would tell nothing.</summary>
    public bool IsBesideWatch { get; init; }

    /// <summary>Above 1, this many logins are made at once after those in turn.</summary>
    public int Concurrency { get; init; } = 1;

    /// <summary>Returns the timings, and the keys and tokens as inputs to judge.</summary>
    public async Task<(Observations Seen, IReadOnlyList<InputContents> Found)> RunAsync(Uri address, LoginSettings? login)
    {
        using var http = connect();
        progress("Timing discovery and the JWKS");
        var provider = await Provider.DiscoverAsync(http, address, cancellation);
        var firstJwks = await Provider.GetAsync(http, provider.Jwks, cancellation);
        var jwks = ReadKeys(firstJwks, provider, cancellation);
        var documents = new MetadataTimer(connect, http, samples, cancellation);
        var seen = new Observations(await documents.RunAsync(provider), [], [], null, [.. provider.IssuerNotes(address)])
        {
            FirstDocuments =
            [
                MetadataTimer.Seen(Step.Discovery, provider.Discovery, provider.DiscoveryMs),
                MetadataTimer.Seen(Step.Jwks, provider.Jwks, firstJwks.Ms),
            ],
            Documents = documents.Requests,
            LoginPaths = [.. new[] { provider.Authorize, provider.Token }.OfType<Uri>().Select(uri => uri.AbsolutePath)],
        };
        if (login is null)
            return (seen, [jwks]);

        // The probes follow every login, so that a busy moment slows all three alike.
        SessionProbes? probes = null;
        Task ProbeAsync(RelyingParty party, Attempt attempt, CookieJar session)
        {
            if (IsBesideWatch || !login.UsesBrowser)
                return Task.CompletedTask;

            var clues = ReadTokens(attempt, jwks).Append(jwks).SelectMany(input => input.Clues);
            probes ??= new(provider, login, clues.Select(clue => clue.Server).OfType<ServerProfile>());
            return probes.RunAsync(party, session);
        }

        progress(login.HasLogin ? "Logging in" : "Requesting tokens");
        var timer = new LoginTimer(provider, login, [.. jwks.Keys], address);
        var logins = await timer.InTurnAsync(http, samples, mayTakeMore: !IsBesideWatch, ProbeAsync, cancellation);
        seen = seen with
        {
            First = logins[0],
            InTurn = logins[1..],
            AtOnce = Concurrency > 1 ? await timer.AtOnceAsync(connect, Concurrency, cancellation) : [],
            Probes = [.. probes?.Steps ?? []],
            Flow = login.Flow,
            Notes = [.. seen.Notes, .. probes?.Notes ?? []],
            IssuesRefreshToken = timer.Latest?.RefreshToken is not null,
            IssuesIdToken = timer.Latest?.IdToken is not null,
        };
        return (seen, [jwks, .. ReadTokens(timer.Latest, jwks)]);
    }

    public static async Task<InputContents> ReadKeysAsync(TimedHttpClient http, Provider provider, CancellationToken cancellation) =>
        ReadKeys(await Provider.GetAsync(http, provider.Jwks, cancellation), provider, cancellation);

    private static InputContents ReadKeys(Reply reply, Provider provider, CancellationToken cancellation)
    {
        var keys = InputReader.Read(InputSource.FromText(JwksSource, reply.Body), new(), cancellation);
        if (reply.Status != 200 || !keys.Keys.Any())
            throw new MeasurementException($"Step jwks: {Trust.Show(reply.Uri)} answered {reply.Status}, with no key that we can read.");

        keys.Clues.UnionWith(ServerProfiles.CluesInJwksAddress(provider.Jwks));
        return keys;
    }

    // Beside an id_token, the access token matters only if another published key signed it: that key is then in use too.
    private List<InputContents> ReadTokens(Attempt? attempt, InputContents jwks)
    {
        InputContents Read(string name, string? token) => InputReader.Read(InputSource.FromText(name, token ?? ""), new(), cancellation);
        var (id, access) = (Read("the id_token", attempt?.IdToken), Read("the access token", attempt?.AccessToken));
        if (id.IsEmpty)
            return access.IsEmpty ? [] : [access];

        bool Signed(FoundKey key, InputContents input) => input.Tokens.Exists(token => token.IsSignedBy(key));
        return jwks.Keys.Any(key => Signed(key, access) && !Signed(key, id)) ? [id, access] : [id];
    }
}

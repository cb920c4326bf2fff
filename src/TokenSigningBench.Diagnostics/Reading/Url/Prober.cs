using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Client;
using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Reading.Url;

/// <summary>Times a live provider from outside.</summary>
public sealed class Prober(
    Func<TimedHttpClient> connect,
    int? samples,
    Action<string> progress,
    CancellationToken cancellation
)
{
    public const int MostAtOnce = 200;
    public const int MostInTurn = 100;

    // Twenty logins show a fault that hits one in eight 93 times in 100.
    private const int UsualInTurn = 20;

    /// <summary>The server is also watched from inside, so that probes would tell nothing.</summary>
    public bool IsBesideWatch { get; init; }

    /// <summary>That watch takes so few samples of a login that it needs more logins to tell the same.</summary>
    public bool IsSampledSeldom { get; init; }

    /// <summary>Above 1, this many logins are made at once after those in turn.</summary>
    public int Concurrency { get; init; } = 1;

    private int InTurn => IsSampledSeldom ? MostInTurn : UsualInTurn;

    /// <summary>Returns the timings, and the keys and tokens as inputs to judge.</summary>
    public async Task<(Observations Seen, IReadOnlyList<InputContents> Found)> RunAsync(
        Uri address,
        LoginSettings? login
    )
    {
        using var http = Connect();
        if (await Provider.ForAsync(http, address, login, cancellation) is not { } provider)
            return (await TimePlainLoginsAsync(http, address, login!), []);

        progress("Timing discovery and the JWKS");

        var firstJwks = await Provider.GetAsync(http, provider.Jwks, cancellation);
        var jwks = provider.KeysIn(firstJwks, cancellation);
        var documents = new MetadataTimer(
            Connect,
            http,
            Math.Min(samples ?? int.MaxValue, (int)Criteria.Fewest.Value),
            cancellation
        );
        Caveat[] caveats =
            login?.ScriptAddress is null && provider.OtherIssuer(address) is { } issuer
                ? [new(CaveatKind.OtherIssuer, Trust.Show(issuer))]
                : [];
        (Uri? Address, StepKind Kind)[] endpoints =
        [
            (provider.Authorize, StepKind.Authorize),
            (provider.Token, StepKind.Token),
        ];
        var seen = new Observations(await documents.RunAsync(provider), [], [], null, caveats)
        {
            Documents =
            [
                .. new[] { provider.Reply, firstJwks }.OfType<Reply>().Select(reply => SeenRequest.Of("", reply, null)),
                .. documents.Requests,
            ],
            User = login?.User,
            Discovered =
            [
                .. from each in endpoints where each.Address is not null select (each.Address.AbsolutePath, each.Kind),
            ],
        };
        if (login is null)
            return (seen, [jwks]);

        // The probes follow every login, so that a busy moment slows all three alike.
        SessionProbes? probes = null;
        Task ProbeAsync(ILoginFlow flow, Attempt attempt, CookieJar session)
        {
            if (IsBesideWatch || !login.UsesBrowser || flow is not RelyingParty party)
                return Task.CompletedTask;

            var clues = ReadTokens(attempt, jwks).Append(jwks).SelectMany(input => input.Clues);
            probes ??= new(provider, login, clues.Select(clue => clue.Server).OfType<ServerProfile>());
            return probes.RunAsync(party, session);
        }

        progress(login.HasLogin ? "Logging in" : "Requesting tokens");
        var timer = new LoginTimer(new(address, provider, [.. jwks.Keys]), login, address, InTurn);
        var logins = await timer.InTurnAsync(http, samples, ProbeAsync, cancellation);
        seen = seen with
        {
            Logins = [.. logins, .. await timer.AtOnceAsync(Connect, Concurrency, cancellation)],
            Probes = [.. probes?.Steps ?? []],
            Flow = login.Flow,
            Refusal = timer.Refusal,
            WaitsForCodes = login.Codes?.MayRepeat == false,
            Caveats = [.. caveats, .. probes?.Caveats ?? []],
            IssuesRefreshToken = timer.Latest?.RefreshToken is not null,
            IssuesIdToken = timer.Latest?.IdToken is not null,
        };
        return (seen, [jwks, .. ReadTokens(timer.Latest, jwks)]);
    }

    private async Task<Observations> TimePlainLoginsAsync(TimedHttpClient http, Uri address, LoginSettings login)
    {
        progress("Logging in");
        var timer = new LoginTimer(new(address, null, []), login, address, InTurn);
        var logins = await timer.InTurnAsync(http, samples, (_, _, _) => Task.CompletedTask, cancellation);
        logins.AddRange(await timer.AtOnceAsync(Connect, Concurrency, cancellation));
        return new([.. MetadataTimer.StepsOf(http.Connections)], logins, [], login.Flow, [])
        {
            User = login.User,
            Refusal = timer.Refusal,
            WaitsForCodes = login.Codes?.MayRepeat == false,
        };
    }

    private TimedHttpClient Connect()
    {
        var http = connect();
        http.TagsRequests = IsBesideWatch;
        return http;
    }

    // Beside an id_token, the access token matters only if another published key signed it: that key is then in use
    // too.
    private static List<InputContents> ReadTokens(Attempt? attempt, InputContents jwks)
    {
        InputContents Read(string name, string? token) =>
            InputReader.Read(InputSource.FromText(name, token ?? ""), new(), CancellationToken.None);
        var (id, access) = (Read("the id_token", attempt?.IdToken), Read("the access token", attempt?.AccessToken));
        if (id.IsEmpty)
            return access.IsEmpty ? [] : [access];

        bool Signed(FoundKey key, InputContents input) => input.Tokens.Exists(token => token.IsSignedBy(key));
        return jwks.Keys.Any(key => Signed(key, access) && !Signed(key, id)) ? [id, access] : [id];
    }
}

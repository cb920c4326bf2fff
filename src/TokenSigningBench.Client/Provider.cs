using System.Web;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Servers;

namespace TokenSigningBench.Client;

/// <summary>What a provider's discovery document says (OpenID Connect Discovery 1.0, section 3).</summary>
/// <param name="ResponseTypes">Each with its parts in our order.</param>
/// <param name="PrefersSecretInBody">It does not take HTTP Basic for clients.</param>
public sealed record Provider(
    Uri Discovery,
    string Issuer,
    Uri Jwks,
    Uri? Authorize,
    Uri? Token,
    Uri? UserInfo,
    Uri? Introspection,
    IReadOnlyList<string> ResponseTypes,
    bool PrefersSecretInBody
)
{
    public const int MostRedirects = 10;

    /// <summary>The name of the published keys, as an input.</summary>
    public const string JwksSource = "the JWKS";

    private const string WellKnown = "/.well-known/openid-configuration";

    private const int MostLevels = 6;

    /// <summary>Its endpoint for pushed authorization requests (RFC 9126, section 5).</summary>
    public Uri? Push { get; init; }

    /// <summary>
    /// RFC 9126 and CIBA make a server accept its issuer as an assertion's audience. That tells Duende, whose strict
    /// mode accepts nothing else, from IdentityServer4, which accepts only its token endpoint.
    /// </summary>
    public bool TakesIssuerAsAudience { get; init; }

    public bool RequiresPush { get; init; }

    /// <summary>The reply that had the document.</summary>
    public Reply? Reply { get; init; }

    /// <summary>Null if its addresses do not tell.</summary>
    public ServerProfile? Server => ServerProfiles.CluesInJwksAddress(Jwks).FirstOrDefault()?.Server;

    /// <summary>
    /// Finds the document from an issuer, its own address, or the address of a request to that issuer.
    /// </summary>
    public static async Task<Provider> DiscoverAsync(TimedHttpClient http, Uri address, CancellationToken cancellation)
    {
        var candidates = Candidates(address);
        var first = await GetAsync(http, candidates[0], cancellation);
        if (Read(first) is { } named)
            return named;

        var missing =
            $"Step discovery: {Trust.Show(first.Uri)} answered {first.Status}, "
            + "with no OpenID Connect discovery document.";
        foreach (var candidate in candidates.Skip(1))
        {
            if (Read(await GetAsync(http, candidate, cancellation)) is not { } above)
                continue;

            // A mistyped realm must not be taken for the provider above it.
            return above.Serves(address)
                ? above
                : throw new MeasurementException(
                    $"{missing} Check the path. There is another issuer above it; "
                        + $"if you meant that one, give {Trust.Show(IssuerAt(candidate))}"
                );
        }

        // Every Keycloak has the realm master.
        var root = Trust.Origin(address) + address.AbsolutePath.Split("/realms")[0].Split("/admin")[0].TrimEnd('/');
        var isKeycloak = Read(await GetAsync(http, new($"{root}/realms/master{WellKnown}"), cancellation)) is not null;
        throw new MeasurementException(
            isKeycloak
                ? $"{missing} This is Keycloak, whose issuer is {Trust.Show(new($"{root}/realms/NAME"))}. "
                    + "Give that, with your realm's name."
                : $"{missing} Give the issuer's address, as in a token's iss."
        );
    }

    /// <summary>The provider of a login; null for a plain one.</summary>
    public static async Task<Provider?> ForAsync(
        TimedHttpClient http,
        Uri address,
        LoginSettings? login,
        CancellationToken cancellation
    )
    {
        if (login?.ScriptAddress is null)
            return login?.PlainAddress is null ? await DiscoverAsync(http, address, cancellation) : null;
        foreach (var candidate in Candidates(address).Skip(1).Union([new Uri(address, WellKnown)]))
        {
            if (Read(await http.SendAsync(candidate, cancellation)) is not { } above)
                continue;

            // Umbraco's back office has its endpoints beside its login, and discovery names its members'. An OAuth
            // error shows one.
            var beside = await http.SendAsync(new(address, "token"), cancellation, fields: []);
            return
                JsonMembers.ParseOrNothing(beside.Body).Text("error")
                    is "invalid_request"
                        or "invalid_client"
                        or "unsupported_grant_type"
                ? above with
                {
                    Authorize = new(address, "authorize"),
                    Token = beside.Uri,
                }
                : above;
        }

        throw new MeasurementException(
            $"Step discovery: there is no discovery document above {Trust.Show(address)}. "
                + "To time the JSON request alone, leave out the client's options."
        );
    }

    /// <summary>The issuer, if it is not the one that was asked for, as behind a proxy that answers any path.</summary>
    public Uri? OtherIssuer(Uri address) =>
        Uri.TryCreate(Issuer, UriKind.Absolute, out var issuer)
        && !IsSamePath(issuer, IssuerAt(Candidates(address)[0]))
        && !Serves(address)
            ? issuer
            : null;

    /// <summary>Fetches a public document, following redirects.</summary>
    public static async Task<Reply> GetAsync(TimedHttpClient http, Uri uri, CancellationToken cancellation)
    {
        var reply = await http.SendAsync(uri, cancellation);
        for (var redirects = 1; reply.Location is { } next; redirects++)
        {
            if (redirects > MostRedirects)
                throw new MeasurementException(RedirectLoop(next));
            reply = await http.SendAsync(next, cancellation);
        }
        return reply;
    }

    public async Task<InputContents> ReadKeysAsync(TimedHttpClient http, CancellationToken cancellation) =>
        KeysIn(await GetAsync(http, Jwks, cancellation), cancellation);

    public InputContents KeysIn(Reply reply, CancellationToken cancellation)
    {
        var keys = InputReader.Read(InputSource.FromText(JwksSource, reply.Body), new(), cancellation);
        if (reply.Status != 200 || !keys.Keys.Any())
        {
            throw new MeasurementException(
                $"Step jwks: {Trust.Show(reply.Uri)} answered {reply.Status}, with no key that we can read."
            );
        }

        keys.Clues.UnionWith(ServerProfiles.CluesInJwksAddress(Jwks));
        return keys;
    }

    public static string RedirectLoop(Uri at) =>
        $"The server redirected more than {MostRedirects} times, which is the limit, last to {Trust.Show(at)}. "
        + "That is a redirect loop.";

    public static Uri Listed(Uri? endpoint, string name) =>
        endpoint ?? throw new MeasurementException($"Step discovery: it lists no {name} endpoint.");

    private static Uri IssuerAt(Uri discovery) =>
        new(Trust.Origin(discovery) + discovery.AbsolutePath.TrimEnd('/')[..^WellKnown.Length]);

    private static bool IsSamePath(Uri one, Uri other) =>
        one.AbsolutePath.TrimEnd('/').Equals(other.AbsolutePath.TrimEnd('/'), StringComparison.OrdinalIgnoreCase);

    // The address that the user meant comes first, and then those above it.
    private static List<Uri> Candidates(Uri address)
    {
        var path = address.AbsolutePath.TrimEnd('/');
        var known = ServerProfiles
            .All.SelectMany(server => server.PathsBelowIssuer)
            .Append("/.well-known/")
            .Select(ending => path.IndexOf(ending, StringComparison.Ordinal))
            .FirstOrDefault(index => index >= 0, path.Length);
        var segments = path[..known].Split('/');
        var depths = Enumerable.Range(1, segments.Length).Reverse().Take(MostLevels);
        List<Uri> candidates =
        [
            .. depths.Select(depth => new Uri(Trust.Origin(address) + string.Join('/', segments[..depth]) + WellKnown)),
        ];
        return path.EndsWith(WellKnown, StringComparison.Ordinal) ? [address, .. candidates.Skip(1)] : candidates;
    }

    private static Provider? Read(Reply reply)
    {
        if (reply.Status != 200)
            return null;

        var json = JsonMembers.ParseOrNothing(reply.Body);
        Uri? Address(string name) => Uri.TryCreate(json.Text(name), UriKind.Absolute, out var uri) ? uri : null;
        List<string> Texts(string name) => [.. json.Member(name).Items().Select(item => item.Text()).OfType<string>()];

        var methods = Texts("token_endpoint_auth_methods_supported");
        return json.Text("issuer") is { } issuer && Address("jwks_uri") is { } jwks
            ? new(
                reply.Uri,
                issuer,
                jwks,
                Address("authorization_endpoint"),
                Address("token_endpoint"),
                Address("userinfo_endpoint"),
                Address("introspection_endpoint"),
                [
                    .. Texts("response_types_supported")
                        .Select(type => string.Join(' ', type.Split(' ').Order(StringComparer.Ordinal))),
                ],
                methods.Contains("client_secret_post") && !methods.Contains("client_secret_basic")
            )
            {
                Push = Address("pushed_authorization_request_endpoint"),
                RequiresPush = json.Text("require_pushed_authorization_requests") == "true",
                TakesIssuerAsAudience =
                    (Address("pushed_authorization_request_endpoint") ?? Address("backchannel_authentication_endpoint"))
                        is not null,
                Reply = reply,
            }
            : null;
    }

    // One of its own endpoints, or a login page that returns to one.
    private bool Serves(Uri address)
    {
        var returnUrl = HttpUtility.ParseQueryString(address.Query)["ReturnUrl"];
        var path =
            returnUrl is not null && Uri.TryCreate(address, returnUrl, out var target)
                ? target.AbsolutePath
                : address.AbsolutePath;
        return new[] { Authorize, Token }
            .OfType<Uri>()
            .Any(endpoint =>
                $"{path}/".StartsWith($"{endpoint.AbsolutePath.TrimEnd('/')}/", StringComparison.OrdinalIgnoreCase)
            );
    }
}

using System.Text.Json;
using TokenSigningBench.Core.Servers;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Live;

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

    private const string WellKnown = "/.well-known/openid-configuration";

    /// <summary>Finds the document from an issuer, its own address, or any address below the issuer.</summary>
    public static async Task<Provider> DiscoverAsync(TimedHttpClient http, Uri address, CancellationToken cancellation)
    {
        List<Reply> replies = [];
        foreach (var candidate in Candidates(address))
        {
            var reply = await GetAsync(http, candidate, cancellation);
            replies.Add(reply);
            if (reply.Status == 200 && Read(reply) is { } provider)
                return provider;
        }

        throw new MeasurementException(
            $"Step discovery: {Trust.Show(replies[0].Uri)} answered {replies[0].Status}, with no OpenID Connect discovery document. "
                + "Give the issuer's address, as in a token's iss."
        );
    }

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

    public static string RedirectLoop(Uri at) =>
        $"The server redirected more than {MostRedirects} times, which is the limit, last to {Trust.Show(at)}. That is a redirect loop.";

    public static Uri Listed(Uri? endpoint, string name) =>
        endpoint ?? throw new MeasurementException($"Step discovery: it lists no {name} endpoint.");

    public static JsonElement ParseJson(string body)
    {
        try
        {
            return JsonElement.Parse(body);
        }
        catch (JsonException)
        {
            return default;
        }
    }

    private static IEnumerable<Uri> Candidates(Uri address)
    {
        var path = address.AbsolutePath.TrimEnd('/');
        if (path.EndsWith(WellKnown, StringComparison.Ordinal))
            return [address];

        var known = ServerProfiles
            .All.Select(server => server.AuthorizePath)
            .Append("/.well-known/")
            .Select(ending => path.IndexOf(ending, StringComparison.Ordinal))
            .FirstOrDefault(index => index >= 0, path.Length);
        var segments = path[..known].Split('/');

        // A mistyped realm must not find the provider at the root instead, so only a pasted request is climbed from.
        var isPasted = address.Query.Length > 0 || path.Contains("auth", StringComparison.Ordinal);
        var depths = Enumerable.Range(1, segments.Length).Reverse().Take(isPasted ? 6 : 1);
        return depths.Select(depth => new Uri(Trust.Origin(address) + string.Join('/', segments[..depth]) + WellKnown));
    }

    private static Provider? Read(Reply reply)
    {
        var json = ParseJson(reply.Body);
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
                [.. Texts("response_types_supported").Select(type => string.Join(' ', type.Split(' ').Order(StringComparer.Ordinal)))],
                methods.Contains("client_secret_post") && !methods.Contains("client_secret_basic")
            )
            : null;
    }
}

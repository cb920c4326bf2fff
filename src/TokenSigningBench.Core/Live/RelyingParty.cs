using System.Buffers.Text;
using System.Net;
using System.Security.Cryptography;
using System.Text;
using TokenSigningBench.Core.Inputs;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Live;

/// <summary>One successful flow: its requests, and the tokens that it ended with.</summary>
public sealed record Attempt(IReadOnlyList<Hop> Hops, string? IdToken, string? AccessToken, string? RefreshToken, int? ExpiresInSeconds)
{
    public IReadOnlyList<Reply> Replies(string step) => [.. Hops.Where(hop => hop.Step == step).Select(hop => hop.Reply)];
}

/// <summary>
/// The client's side of each flow. A flow that does not end in what was asked for throws, so a failure is never a timing.
/// </summary>
public sealed class RelyingParty(
    TimedHttpClient http,
    Provider provider,
    LoginSettings login,
    IReadOnlyList<FoundKey> keys,
    CancellationToken cancellation
)
{
    private readonly IdTokenValidator _validator = new(provider.Issuer, login, keys);

    /// <param name="redeem">False to stop at the redirect URI, for a probe of the authorize endpoint alone.</param>
    public async Task<Attempt> LogInAsync(CookieJar cookies, string responseType, bool mayLogIn, bool redeem = true)
    {
        var (state, nonce, verifier) = (Random(), Random(), Random());
        var scope = login.Scope ?? "openid";
        var wanted = responseType.Split(' ').Select(part => part == "token" ? "access_token" : part).ToList();
        var challenge = wanted.Contains("code") ? Base64Url.EncodeToString(SHA256.HashData(Encoding.ASCII.GetBytes(verifier))) : null;
        var query = Fields(
            ("client_id", login.ClientId),
            ("redirect_uri", login.RedirectUri),
            ("response_type", responseType),
            ("response_mode", redeem ? login.ResponseMode : null),
            ("scope", scope),
            ("state", state),
            ("nonce", nonce),
            ("code_challenge", challenge),
            ("code_challenge_method", challenge is null ? null : "S256")
        );
        var endpoint = Provider.Listed(provider.Authorize, "authorization");
        var request = new Uri($"{endpoint.AbsoluteUri}{(endpoint.Query.Length > 0 ? '&' : '?')}{Query(query)}");

        List<Hop> hops = [];
        var response = await new Browser(http, login, cookies, cancellation).AuthorizeAsync(request, mayLogIn, hops);
        var step = hops.LastOrDefault()?.Step ?? Hop.Authorize;
        if (response["error"] is { } error)
            throw new MeasurementException($"Step {step}: the server refused with {QuoteError(error, response["error_description"])}.");
        if (wanted.Find(part => string.IsNullOrEmpty(response[part])) is { } missing)
            throw new MeasurementException($"Step {step}: the server redirected to the client with no {missing}.");
        if (response["state"] != state)
            throw new MeasurementException($"Step {step}: the server's response does not carry the request's state.");
        if (response["id_token"] is { } frontChannel)
            _validator.Validate(frontChannel, nonce, step, cancellation);
        if (!redeem || !wanted.Contains("code"))
            return new(hops, response["id_token"], response["access_token"], null, null);

        var attempt = await RequestTokensAsync(
            hops,
            ("grant_type", "authorization_code"),
            ("code", response["code"]),
            ("redirect_uri", login.RedirectUri),
            ("code_verifier", verifier)
        );
        if (scope.Split(' ').Contains("openid"))
        {
            var idToken = attempt.IdToken ?? throw new MeasurementException("Step token: the reply has no id_token.");
            _validator.Validate(idToken, nonce, Hop.Token, cancellation);
        }
        return attempt;
    }

    public Task<Attempt> ClientCredentialsAsync() => RequestTokensAsync([], ("grant_type", "client_credentials"), ("scope", login.Scope));

    /// <summary>Posts to an endpoint that authenticates the client (RFC 6749, section 2.3.1).</summary>
    public Task<Reply> PostAsClientAsync(Uri endpoint, params (string Name, string? Value)[] fields)
    {
        login.Trust.Require(endpoint);
        var secret = login.ClientSecret;
        if (secret is null || provider.PrefersSecretInBody)
            return http.SendAsync(endpoint, cancellation, Fields([.. fields, ("client_id", login.ClientId), ("client_secret", secret)]));

        var credentials = Encoding.UTF8.GetBytes($"{WebUtility.UrlEncode(login.ClientId)}:{WebUtility.UrlEncode(secret)}");
        return http.SendAsync(endpoint, cancellation, Fields(fields), authorization: $"Basic {Convert.ToBase64String(credentials)}");
    }

    internal static string Query(IEnumerable<KeyValuePair<string, string>> fields) =>
        string.Join('&', fields.Select(field => $"{Uri.EscapeDataString(field.Key)}={Uri.EscapeDataString(field.Value)}"));

    private async Task<Attempt> RequestTokensAsync(List<Hop> hops, params (string Name, string? Value)[] fields)
    {
        try
        {
            var endpoint = provider.Token ?? throw new MeasurementException("Discovery lists no token endpoint.");
            var reply = await PostAsClientAsync(endpoint, fields);
            var json = Provider.ParseJson(reply.Body);
            hops.Add(new(Hop.Token, reply));
            if (reply.Status == 200 && json.Text("access_token") is { } accessToken)
                return new(hops, json.Text("id_token"), accessToken, json.Text("refresh_token"), json.Number("expires_in"));

            var said = json.Text("error") is { } code ? QuoteError(code, json.Text("error_description")) : "no access token";
            throw new MeasurementException($"the server answered {reply.Status} with {said}.");
        }
        catch (MeasurementException error)
        {
            throw new MeasurementException($"Step token: {error.Message}", error);
        }
    }

    private string QuoteError(string code, string? description) => login.Quote($"{code}: {description}".TrimEnd(' ', ':'));

    private static string Random() => Base64Url.EncodeToString(RandomNumberGenerator.GetBytes(32));

    private static List<KeyValuePair<string, string>> Fields(params (string Name, string? Value)[] fields) =>
        [.. fields.Where(field => field.Value is not null).Select(field => KeyValuePair.Create(field.Name, field.Value ?? ""))];
}

using System.Buffers.Text;
using System.Security.Cryptography;
using System.Text;
using System.Text.Json;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Servers;

namespace TokenSigningBench.Client;

/// <summary>One successful flow: its requests, and the tokens that it ended with.</summary>
public sealed record Attempt(
    IReadOnlyList<Hop> Hops,
    string? IdToken,
    string? AccessToken,
    string? RefreshToken,
    int? ExpiresInSeconds
);

/// <summary>The client's side of each flow of OAuth and OpenID Connect.</summary>
public sealed class RelyingParty(
    TimedHttpClient http,
    Provider provider,
    LoginSettings login,
    IReadOnlyList<FoundKey> keys,
    CancellationToken cancellation
) : ILoginFlow
{
    private readonly IdTokenValidator _validator = new(provider.Issuer, login, keys);

    // A script sends its cookies to the token endpoint too, and Umbraco keeps the code in one.
    private CookieJar? _scriptCookies;

    public List<Hop> Hops { get; private set; } = [];

    /// <summary>The flow that the settings ask for.</summary>
    public Task<Attempt> RunAsync(CookieJar session) =>
        login.Flow switch
        {
            Scenarios.ClientCredentials => ClientCredentialsAsync(),
            Flows.Password => PasswordGrantAsync(),
            var responseType => LogInAsync(session, responseType, mayLogIn: true),
        };

    /// <param name="redeem">False to stop at the redirect URI, for a probe of the authorize endpoint alone.</param>
    public async Task<Attempt> LogInAsync(CookieJar cookies, string responseType, bool mayLogIn, bool redeem = true)
    {
        var (state, nonce, verifier) = (Random(), Random(), Random());
        var scope = login.Scope ?? "openid";
        var wanted = responseType.Split(' ').Select(part => part == "token" ? "access_token" : part).ToList();
        var challenge = wanted.Contains("code")
            ? Base64Url.EncodeToString(SHA256.HashData(Encoding.ASCII.GetBytes(verifier)))
            : null;
        (string Name, string? Value)[] parameters =
        [
            ("client_id", login.ClientId),
            ("redirect_uri", login.RedirectUri),
            ("response_type", responseType),
            ("response_mode", redeem ? login.ResponseMode : null),
            ("scope", scope),
            ("state", state),
            ("nonce", nonce),
            ("code_challenge", challenge),
            ("code_challenge_method", challenge is null ? null : "S256"),
        ];
        Hops = [];
        if (mayLogIn && login.ScriptAddress is { } address)
            await PostPasswordAsync(address, cookies);
        var query = login.Protocol.Pushes || provider.RequiresPush ? await PushAsync(parameters) : Fields(parameters);
        var endpoint = Provider.Listed(provider.Authorize, "authorization");
        var request = new Uri($"{endpoint.AbsoluteUri}{(endpoint.Query.Length > 0 ? '&' : '?')}{Query(query)}");

        var response = await new Browser(http, login, cookies, Hops, cancellation).AuthorizeAsync(
            request,
            mayLogIn && login.ScriptAddress is null
        );
        var step = Hops.LastOrDefault()?.Step ?? Hop.Authorize;
        if (response["error"] is { } error)
        {
            var said = QuoteError(error, response["error_description"]);
            throw new MeasurementException(
                $"Step {step}: the server refused with {said}.",
                new ComplaintException(said)
            );
        }
        if (wanted.Find(part => string.IsNullOrEmpty(response[part])) is { } missing)
            throw new MeasurementException($"Step {step}: the server redirected to the client with no {missing}.");
        if (response["state"] != state)
            throw new MeasurementException($"Step {step}: the server's response does not carry the request's state.");
        if (response["id_token"] is { } frontChannel)
            _validator.Validate(frontChannel, nonce, step, cancellation);
        if (!redeem || !wanted.Contains("code"))
            return new(Hops, response["id_token"], response["access_token"], null, null);

        var attempt = await RequestTokensAsync(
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

    public Task<Attempt> ClientCredentialsAsync()
    {
        Hops = [];
        return RequestTokensAsync(("grant_type", "client_credentials"), ("scope", login.Scope));
    }

    /// <summary>Posts to an endpoint that authenticates the client (RFC 6749, section 2.3.1, or RFC 7523).</summary>
    public Task<Reply> PostAsClientAsync(Uri endpoint, params (string Name, string? Value)[] fields)
    {
        login.Trust.Require(endpoint);
        if (login.BasicCredentials is { } credentials && !provider.PrefersSecretInBody)
            return http.SendAsync(endpoint, cancellation, Fields(fields), authorization: $"Basic {credentials}");

        (string, string?)[] proof = login.Protocol.Key is { } key
            ? [("client_assertion_type", ClientKey.AssertionType), ("client_assertion", Assertion(key))]
            : [("client_secret", login.ClientSecret)];
        return http.SendAsync(
            endpoint,
            cancellation,
            Fields([.. fields.Union([("client_id", login.ClientId)]), .. proof]),
            _scriptCookies,
            accept: "application/json"
        );
    }

    internal static string Query(IEnumerable<KeyValuePair<string, string>> fields) =>
        string.Join(
            '&',
            fields.Select(field => $"{Uri.EscapeDataString(field.Key)}={Uri.EscapeDataString(field.Value)}")
        );

    private async Task PostPasswordAsync(Uri address, CookieJar cookies)
    {
        var script = new PlainLogin(http, address, login, cancellation);
        _scriptCookies = cookies;
        try
        {
            await script.RunAsync(cookies);
        }
        finally
        {
            Hops.AddRange(script.Hops);
        }
    }

    private async Task<Attempt> PasswordGrantAsync()
    {
        Hops = [];
        var attempt = await RequestTokensAsync(
            ("grant_type", "password"),
            ("username", login.User),
            ("password", login.Password),
            ("scope", login.Scope ?? "openid")
        );

        // OpenID Connect does not define this grant, so an id_token is optional.
        if (attempt.IdToken is { } idToken)
            _validator.Validate(idToken, nonce: null, Hop.Token, cancellation);
        return attempt;
    }

    // RFC 9126: the request goes over the back channel, and the browser carries only a reference to it.
    private async Task<List<KeyValuePair<string, string>>> PushAsync((string Name, string? Value)[] parameters)
    {
        var endpoint = Provider.Listed(provider.Push, "pushed authorization request");
        var json = await ExchangeAsync(Hop.Push, endpoint, "request_uri", parameters);
        return Fields(("client_id", login.ClientId), ("request_uri", json.Text("request_uri")));
    }

    private async Task<Attempt> RequestTokensAsync(params (string Name, string? Value)[] fields)
    {
        var json = await ExchangeAsync(Hop.Token, Provider.Listed(provider.Token, "token"), "access_token", fields);
        return new(
            Hops,
            json.Text("id_token"),
            json.Text("access_token"),
            json.Text("refresh_token"),
            json.Number("expires_in")
        );
    }

    private async Task<JsonElement> ExchangeAsync(
        string step,
        Uri endpoint,
        string wanted,
        (string Name, string? Value)[] fields
    )
    {
        Reply reply;
        try
        {
            reply = await PostAsClientAsync(endpoint, fields);
        }
        catch (MeasurementException error)
        {
            throw new MeasurementException($"Step {step}: {login.Mask(error.Message)}", error);
        }

        Hops.Add(new(step, reply));
        var json = JsonMembers.ParseOrNothing(reply.Body);
        if (reply.Status is 200 or 201 && json.Text(wanted) is not null)
            return json;

        var said = json.Text("error") is { } code ? QuoteError(code, json.Text("error_description")) : null;
        Exception? reason = said is null ? null : new ComplaintException(said);
        var isPassword = login.Flow == Flows.Password && json.Text("error") == "invalid_grant";
        throw new MeasurementException(
            $"Step {step}: the server answered {reply.Status} with {said ?? $"no {wanted}"}.",
            isPassword ? new RefusedUserException(said ?? "") : reason
        );
    }

    // Whoever gets an assertion can use it at its audience, so that must be an origin that may get credentials.
    private string Assertion(ClientKey key)
    {
        var namesEndpoint = provider.Server?.WantsAssertionForTokenEndpoint == true && !provider.TakesIssuerAsAudience;
        var audience = namesEndpoint ? Provider.Listed(provider.Token, "token").OriginalString : provider.Issuer;
        login.Trust.Require(Trust.ParseHttp("The audience of a client assertion, which discovery gives,", audience));
        return key.Assert(login.ClientId, audience, namesEndpoint ? "JWT" : "client-authentication+jwt");
    }

    private string QuoteError(string code, string? description) =>
        login.Quote($"{code}: {description}".TrimEnd(' ', ':'));

    private static string Random() => Base64Url.EncodeToString(RandomNumberGenerator.GetBytes(32));

    private static List<KeyValuePair<string, string>> Fields(params (string Name, string? Value)[] fields) =>
        [
            .. fields
                .Where(field => field.Value is not null)
                .Select(field => KeyValuePair.Create(field.Name, field.Value ?? "")),
        ];
}

using System.Buffers.Text;
using System.Net;
using System.Security.Cryptography;
using System.Text;
using System.Text.Json;
using TokenSigningBench.Core.Inputs;
using TokenSigningBench.Core.Inputs.TextFiles;
using TokenSigningBench.Core.Signing;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Live;

/// <summary>One successful flow: its requests, and the tokens that it ended with.</summary>
public sealed record Attempt(IReadOnlyList<Hop> Hops, string? IdToken, string? AccessToken, string? RefreshToken)
{
    public int? ExpiresInSeconds { get; init; }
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
    private static readonly TimeSpan ClockSkew = TimeSpan.FromMinutes(5);

    /// <param name="redeem">False to stop at the redirect URI, for a probe of the authorize endpoint alone.</param>
    public async Task<Attempt> LogInAsync(CookieJar cookies, string responseType, bool mayLogIn, bool redeem = true)
    {
        var (state, nonce, verifier) = (Random(), Random(), Random());
        var wanted = responseType.Split(' ');
        var query = Fields(
            ("client_id", login.ClientId),
            ("redirect_uri", login.RedirectUri),
            ("response_type", responseType),
            ("response_mode", redeem ? login.ResponseMode : null),
            ("scope", login.Scope ?? "openid"),
            ("state", state),
            ("nonce", nonce),
            (
                "code_challenge",
                wanted.Contains("code") ? Base64Url.EncodeToString(SHA256.HashData(Encoding.ASCII.GetBytes(verifier))) : null
            ),
            ("code_challenge_method", wanted.Contains("code") ? "S256" : null)
        );
        var endpoint = provider.Authorize ?? throw new MeasurementException("Step discovery: it lists no authorization endpoint.");
        var request = new Uri(
            $"{endpoint.AbsoluteUri}{(endpoint.Query.Length > 0 ? '&' : '?')}{string.Join('&', query.Select(field => $"{field.Key}={Uri.EscapeDataString(field.Value)}"))}"
        );

        List<Hop> hops = [];
        var response = await new Browser(http, login, cookies, cancellation).AuthorizeAsync(request, mayLogIn, hops);
        var step = hops.Count > 0 ? hops[^1].Step : Hop.Authorize;
        if (response["error"] is { } error)
        {
            throw new MeasurementException(
                $"Step {step}: the server refused with {login.Quote($"{error}: {response["error_description"]}".TrimEnd(' ', ':'))}."
            );
        }
        if (
            wanted.Select(part => part == "token" ? "access_token" : part).FirstOrDefault(part => string.IsNullOrEmpty(response[part])) is
            { } missing
        )
        {
            throw new MeasurementException($"Step {step}: the server redirected to the client with no {missing}.");
        }
        if (response["state"] != state)
            throw new MeasurementException($"Step {step}: the server's response does not carry the request's state.");
        if (response["id_token"] is { } frontChannel)
            Validate(frontChannel, nonce, step);
        if (!redeem || !wanted.Contains("code"))
            return new(hops, response["id_token"], response["access_token"], null);

        var attempt = await RequestTokensAsync(
            hops,
            ("grant_type", "authorization_code"),
            ("code", response["code"]),
            ("redirect_uri", login.RedirectUri),
            ("code_verifier", verifier)
        );
        if ((login.Scope ?? "openid").Split(' ').Contains("openid"))
            Validate(attempt.IdToken ?? throw new MeasurementException("Step token: the reply has no id_token."), nonce, Hop.Token);
        return attempt;
    }

    public Task<Attempt> ClientCredentialsAsync() => RequestTokensAsync([], ("grant_type", "client_credentials"), ("scope", login.Scope));

    /// <summary>Posts to an endpoint that authenticates the client (RFC 6749, section 2.3.1).</summary>
    public Task<Reply> PostAsClientAsync(Uri endpoint, params (string Name, string? Value)[] fields)
    {
        login.Trust.Require(endpoint);
        var inHeader = login.ClientSecret is not null && !provider.PrefersSecretInBody;
        var basic =
            $"Basic {Convert.ToBase64String(Encoding.UTF8.GetBytes($"{WebUtility.UrlEncode(login.ClientId)}:{WebUtility.UrlEncode(login.ClientSecret)}"))}";
        return http.SendAsync(
            endpoint,
            cancellation,
            Fields(inHeader ? fields : [.. fields, ("client_id", login.ClientId), ("client_secret", login.ClientSecret)]),
            authorization: inHeader ? basic : null
        );
    }

    private async Task<Attempt> RequestTokensAsync(List<Hop> hops, params (string Name, string? Value)[] fields)
    {
        Reply reply;
        try
        {
            reply = await PostAsClientAsync(provider.Token ?? throw new MeasurementException("Discovery lists no token endpoint."), fields);
        }
        catch (MeasurementException error)
        {
            throw new MeasurementException($"Step token: {error.Message}", error);
        }

        var json = Provider.ParseJson(reply.Body);
        var said = json.Text("error") is { } code
            ? login.Quote($"{code}: {json.Text("error_description")}".TrimEnd(' ', ':'))
            : "no access token";
        return reply.Status == 200 && json.Text("access_token") is { } accessToken
            ? new([.. hops, new(Hop.Token, reply)], json.Text("id_token"), accessToken, json.Text("refresh_token"))
            {
                ExpiresInSeconds = json.Number("expires_in"),
            }
            : throw new MeasurementException($"Step token: the server answered {reply.Status} with {said}.");
    }

    // OpenID Connect Core, section 3.1.3.7.
    private void Validate(string idToken, string nonce, string step)
    {
        var read = InputReader.Read(InputSource.FromText("the id_token", idToken), new(), cancellation);
        var claims = idToken.Split('.') is [_, var payload, _]
            ? Provider.ParseJson(Encoding.UTF8.GetString(Base64Text.Decode(payload) ?? []))
            : default;
        var expires = claims.Member("exp") is { ValueKind: JsonValueKind.Number } exp && exp.TryGetDouble(out var seconds) ? seconds : 0;
        var fault =
            read.Tokens is not [var token] ? $"cannot be checked. {read.Summarise().Error}"
            : !(keys.Any(token.IsSignedBy) || IsSignedBySecret(token))
                ? "does not verify under any key of the JWKS. Nodes that each make their own key do this."
            : claims.Text("iss") != provider.Issuer ? "has another issuer than discovery names."
            : !claims.Member("aud").Items().Any(audience => audience.Text() == login.ClientId) ? "is not for this client."
            : claims.Text("nonce") != nonce ? "does not carry the request's nonce."
            : expires < (DateTimeOffset.UtcNow - ClockSkew).ToUnixTimeSeconds() ? "has expired. Check both machines' clocks."
            : null;
        if (fault is not null)
            throw new MeasurementException($"Step {step}: the id_token {fault}");
    }

    private bool IsSignedBySecret(FoundToken token) =>
        token.Key.Type == KeyTypes.Symmetric
        && login.ClientSecret is { } secret
        && token
            .Signature.AsSpan()
            .SequenceEqual(
                CryptographicOperations.HmacData(
                    new($"SHA{token.Key.Bits}"),
                    Encoding.UTF8.GetBytes(secret),
                    Encoding.ASCII.GetBytes(token.SignedPart)
                )
            );

    private static string Random() => Base64Url.EncodeToString(RandomNumberGenerator.GetBytes(32));

    private static List<KeyValuePair<string, string>> Fields(params (string Name, string? Value)[] fields) =>
        [.. fields.Where(field => field.Value is not null).Select(field => KeyValuePair.Create(field.Name, field.Value!))];
}

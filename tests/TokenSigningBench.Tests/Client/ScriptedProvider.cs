using System.Collections.Concurrent;
using System.Security.Cryptography.X509Certificates;
using System.Text.Json;
using System.Text.Json.Nodes;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Http;
using Microsoft.IdentityModel.Tokens;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Tests.Client;

/// <summary>
/// A provider with the code flow and the password grant that does next to no work, so that a test decides where the
/// time goes.
/// </summary>
public sealed class ScriptedProvider : IAsyncDisposable
{
    public const string Discovery = "/.well-known/openid-configuration";
    public const string Keys = "/keys";
    public const string Form = "/login";
    public const string Token = "/token";
    public const string Password = "pa ss+w/ord&é";
    public const string Secret = "se cret+/=";

    // Loaded once, as loading it would be the slowest part of a login.
    private static readonly SigningCredentials Credentials = new(
        new RsaSecurityKey(StandInKeys.Create(2048)) { KeyId = "current" },
        "RS256"
    );

    private readonly ConcurrentDictionary<string, int> _visits = [];
    private readonly TempFolder _temp = new();
    private WebApplication? _app;

    /// <summary>
    /// Runs before each request to a path, with the number of earlier ones. It may wait, or answer in the provider's
    /// place.
    /// </summary>
    public Dictionary<string, Func<HttpContext, int, Task>> Before { get; } = [];

    public string Page { get; init; } =
        $"""<form method="post" action="{Form}"><input name="username"><input type="password" name="password"></form>""";

    /// <summary>The size of a second published key, which signs nothing.</summary>
    public int? RetiredBits { get; init; }

    /// <summary>Makes it speak HTTPS.</summary>
    public X509Certificate2? Certificate { get; init; }

    public string Address => _app?.Urls.First() ?? throw new InvalidOperationException("It is not started.");

    public string[] Client => ["--client-id", "web", "--client-secret-file", _temp.Write("secret", Secret)];
    public string[] User => ["--user", "ann", "--user-password-file", _temp.Write("password", Password)];
    public string[] Login => [.. Client, .. User, "--redirect-uri", RealmClient.LoopbackRedirect];

    /// <summary>Waits this long at the visits that pass the test.</summary>
    public static Func<HttpContext, int, Task> Wait(int ms, Func<int, bool>? when = null) =>
        (context, visit) => when?.Invoke(visit) == false ? Task.CompletedTask : Task.Delay(ms, context.RequestAborted);

    public int Visits(string path) => _visits.GetValueOrDefault(path);

    public async Task StartAsync() => _app ??= await Servers.MockAsync(Map, Certificate);

    public async Task<Tsb> DiagnoseAsync(params string[] options)
    {
        await StartAsync();
        return await Tsb.RunInvented(["diagnose", Address, .. options]);
    }

    public async ValueTask DisposeAsync()
    {
        await (_app?.DisposeAsync() ?? ValueTask.CompletedTask);
        _temp.Dispose();
    }

    private void Map(WebApplication app)
    {
        app.Use(RunScriptAsync);
        app.MapGet(
            Discovery,
            () =>
                new
                {
                    issuer = Address,
                    jwks_uri = Address + Keys,
                    authorization_endpoint = $"{Address}/authorize",
                    token_endpoint = Address + Token,
                }
        );
        var jwks = Jwks();
        app.MapGet(Keys, () => jwks);
        app.MapGet(
            "/authorize",
            (HttpResponse response, string state, string nonce) =>
            {
                // The nonce serves as the code, so that nothing need be kept.
                response.Cookies.Append("response", $"state={state}&code={nonce}");
                return Results.Content(Page, "text/html");
            }
        );
        app.MapPost(
            Form,
            (HttpRequest request) => Results.Redirect($"{RealmClient.LoopbackRedirect}?{request.Cookies["response"]}")
        );
        app.MapPost(Token, IssueAsync);
    }

    private async Task RunScriptAsync(HttpContext context, RequestDelegate next)
    {
        var path = context.Request.Path.ToString();
        var visit = _visits.AddOrUpdate(path, 1, (_, count) => count + 1) - 1;
        if (Before.TryGetValue(path, out var script))
            await script(context, visit);
        if (!context.Response.HasStarted)
            await next(context);
    }

    public async Task<IResult> IssueAsync(HttpRequest request)
    {
        var form = await request.ReadFormAsync();
        if (form["grant_type"] == "password" && (form["username"] != "ann" || form["password"] != Password))
            return Results.BadRequest(new { error = "invalid_grant" });

        var expiry = DateTimeOffset.UtcNow.AddMinutes(5).ToUnixTimeSeconds();
        var claims = new JsonObject
        {
            ["iss"] = Address,
            ["aud"] = "web",
            ["exp"] = expiry,
        };
        if (form.TryGetValue("code", out var code))
            claims["nonce"] = code.ToString();
        return Results.Json(
            new { access_token = "opaque", id_token = IdToken.Signer(Credentials, claims.ToJsonString())() }
        );
    }

    private string Jwks()
    {
        string[] sets =
        [
            .. RetiredBits is { } bits ? [Samples.Jwks(bits, "retired")] : Array.Empty<string>(),
            Samples.Jwks(kid: "current"),
        ];
        return JsonSerializer.Serialize(new { keys = sets.Select(set => JsonNode.Parse(set)!["keys"]![0]) });
    }
}

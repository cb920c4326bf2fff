using System.Net.Http.Headers;
using System.Net.Http.Json;
using System.Text.Json.Nodes;

namespace TokenSigningBench.Tests.Audit.Rotation;

/// <summary>
/// One of the applications, whose signing keys are only those of pasted code. Each start accepts the others' tokens.
/// </summary>
public sealed class KeyedServer(RunningApplication app) : IAsyncDisposable
{
    public const string Password = "a password";

    private const string OpenIddictSetUp = """
        services.AddOpenIddict().AddServer(own => own.SetIssuer("http://login.test/").DisableAccessTokenEncryption().DisableTokenStorage());
        """;
    private const string IdentityServerSetUp = """
        services.Configure<IdentityServer4.Configuration.IdentityServerOptions>(own => own.IssuerUri = "http://login.test");
        services.AddIdentityServerBuilder().AddInMemoryApiResources([
            new("web") { Scopes = [new("api")], ApiSecrets = [new(IdentityServer4.Models.HashExtensions.Sha256("web-secret"))] }]);
        """;

    private readonly HttpClient _http = new()
    {
        BaseAddress = new(app.Address),
        DefaultRequestHeaders =
        {
            Authorization = new AuthenticationHeaderValue("Basic", Convert.ToBase64String("web:web-secret"u8)),
        },
    };

    public RunningApplication App => app;

    private bool IsOpenIddict { get; init; }

    /// <param name="code">It names its files as they are in the folder's "keys".</param>
    public static async Task<KeyedServer> StartAsync(string name, string code, TempFolder folder)
    {
        var isOpenIddict = name == Applications.OpenIddict;
        var whole = $$"""
            var password = "{{Password}}";
            var home = Environment.CurrentDirectory;
            Environment.CurrentDirectory = @"{{folder["keys"]}}";
            {{code}}
            Environment.CurrentDirectory = home;
            {{(isOpenIddict ? OpenIddictSetUp : IdentityServerSetUp)}}
            """;
        var assembly = folder.Write(
            $"{Guid.NewGuid():N}.dll",
            Pasted.Compile(whole, $"{Path.GetDirectoryName(Applications.AssemblyOf(name))}")
        );
        return new(await Applications.StartAsync(name, "--Pasted", assembly)) { IsOpenIddict = isOpenIddict };
    }

    public async Task<string> TokenAsync() =>
        $"{(await PostAsync("connect/token", new() { ["grant_type"] = "client_credentials" }))["access_token"]}";

    public async Task<bool> AcceptsAsync(string token) =>
        (bool?)(await PostAsync("connect/introspect", new() { ["token"] = token }))["active"] == true;

    public Task<string> JwksAsync() =>
        _http.GetStringAsync(
            IsOpenIddict ? ".well-known/jwks" : ".well-known/openid-configuration/jwks",
            TestContext.Current.CancellationToken
        );

    public ValueTask DisposeAsync()
    {
        _http.Dispose();
        return app.DisposeAsync();
    }

    private async Task<JsonObject> PostAsync(string path, Dictionary<string, string> form)
    {
        using var content = new FormUrlEncodedContent(form);
        using var reply = await _http.PostAsync(path, content, TestContext.Current.CancellationToken);
        return await reply.Content.ReadFromJsonAsync<JsonObject>(TestContext.Current.CancellationToken) ?? [];
    }
}

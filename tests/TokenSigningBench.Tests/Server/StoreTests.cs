using System.Net.Http.Json;
using System.Text.Json.Nodes;
using System.Web;
using Microsoft.Data.Sqlite;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Client;
using TokenSigningBench.Server;

namespace TokenSigningBench.Tests.Server;

public sealed class StoreTests : IDisposable
{
    private readonly HttpClient _http = new(new HttpClientHandler { AllowAutoRedirect = false, UseProxy = false });

    private static CancellationToken Cancellation => TestContext.Current.CancellationToken;

    public void Dispose() => _http.Dispose();

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public async Task A_code_that_is_used_again_is_refused_and_revokes_its_tokens(bool offline)
    {
        await using var server = await Servers.StartAsync(Servers.Cheap with { OfflineTokens = offline });
        var code = await CodeAsync(server);
        var refreshed = await RefreshAsync(server, (string)(await RedeemAsync(server, code))["refresh_token"]!);

        Assert.Equal("invalid_grant", (string?)(await RedeemAsync(server, code))["error"]);
        Assert.Equal(
            "invalid_grant",
            (string?)(await RefreshAsync(server, (string)refreshed["refresh_token"]!))["error"]
        );
    }

    [Fact]
    public async Task Of_requests_that_race_for_a_code_one_wins()
    {
        await using var server = await Servers.StartAsync();
        for (var race = 0; race < 10; race++)
        {
            var code = await CodeAsync(server);
            var replies = await Task.WhenAll(Enumerable.Range(0, 6).Select(_ => RedeemAsync(server, code)));

            Assert.Single(replies, reply => reply["access_token"] is not null);
        }
    }

    // The first release wrote the file. Only its tokens' expiry dates were changed.
    [Fact]
    public async Task A_version_1_database_keeps_its_accounts_keys_and_tokens()
    {
        using var temp = new TempFolder();
        var dump = await File.ReadAllLinesAsync(
            Path.Combine(Peer.Repository, "tests", "TokenSigningBench.Tests", "Server", "version-1.sql"),
            Cancellation
        );
        string Noted(string name) =>
            dump.Single(line => line.StartsWith($"-- {name}: ", StringComparison.Ordinal)).Split(' ')[^1];
        await using (var connection = new SqliteConnection($"Data Source={temp["server.db"]};Pooling=False"))
        {
            await connection.OpenAsync(Cancellation);
            await using var command = new SqliteCommand(string.Join('\n', dump), connection);
            await command.ExecuteNonQueryAsync(Cancellation);
        }

        await using var server = await Servers.StartAsync(
            Servers.Cheap with
            {
                Database = $"sqlite:{temp["server.db"]}",
                OfflineTokens = true,
            }
        );
        Assert.NotNull((await RedeemAsync(server, await CodeAsync(server)))["id_token"]);

        // A token is valid only at the address that issued it.
        _http.DefaultRequestHeaders.Host = Noted("host");
        Assert.NotNull((await RefreshAsync(server, Noted("refresh token")))["access_token"]);
    }

    private static async Task<string> CodeAsync(ReferenceServer server)
    {
        using var http = new TimedHttpClient();
        var cookies = new CookieJar();
        await (await Servers.PartyAsync(http, server.Address, Servers.Login(server.Address))).LogInAsync(
            cookies,
            "code",
            mayLogIn: true
        );

        // Without PKCE, so that the code is all that a request needs.
        var query =
            $"client_id=demo&response_type=code&scope=openid+offline_access&redirect_uri={RealmClient.LoopbackRedirect}";
        var reply = await http.SendAsync(
            new(server.Address, $"connect/authorize?{query}"),
            Cancellation,
            cookies: cookies
        );
        return HttpUtility.ParseQueryString(reply.Location!.Query)["code"]!;
    }

    private Task<JsonNode> RedeemAsync(ReferenceServer server, string code) =>
        PostAsync(
            server,
            new()
            {
                ["grant_type"] = "authorization_code",
                ["code"] = code,
                ["redirect_uri"] = RealmClient.LoopbackRedirect,
            }
        );

    private Task<JsonNode> RefreshAsync(ReferenceServer server, string token) =>
        PostAsync(server, new() { ["grant_type"] = "refresh_token", ["refresh_token"] = token });

    private async Task<JsonNode> PostAsync(ReferenceServer server, Dictionary<string, string> fields)
    {
        using var form = new FormUrlEncodedContent(fields.Append(new("client_id", "demo")));
        using var reply = await _http.PostAsync(new Uri(server.Address, "connect/token"), form, Cancellation);
        return (await reply.Content.ReadFromJsonAsync<JsonNode>(Cancellation))!;
    }
}

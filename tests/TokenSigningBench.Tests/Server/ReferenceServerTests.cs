using System.Globalization;
using System.Text.Json;
using System.Text.RegularExpressions;
using TokenSigningBench.Audit.Costs;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Client;
using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Crypto.Signing;
using TokenSigningBench.Server;

namespace TokenSigningBench.Tests.Server;

public sealed class ReferenceServerTests : IDisposable
{
    private readonly TimedHttpClient _http = new();

    public void Dispose() => _http.Dispose();

    [Fact]
    public async Task The_openid_client_package_logs_in_and_uses_every_endpoint()
    {
        var script = Peer.NodeScript("log-in.js");
        await using var server = await Servers.StartAsync();

        Assert.Equal("demo demo True", Peer.Run("node", [script, server.Address.ToString()]), ignoreCase: true);
    }

    [Fact]
    public async Task The_table_of_operations_is_what_openiddict_really_does()
    {
        await using var server = await Servers.StartAsync();
        var party = await Servers.PartyAsync(
            _http,
            server.Address,
            Servers.Login(server.Address, client: "demo-api", secret: "demo-secret")
        );
        var offline = await Servers.PartyAsync(
            _http,
            server.Address,
            Servers.Login(server.Address, scope: "openid offline_access")
        );
        static void AssertCounts(string flow, params IEnumerable<Hop> hops) =>
            Assert.Equal(
                new LoginModel(OpenIddictProfile.Instance, flow, "").Operations,
                hops.GroupBy(hop => hop.Step == Hop.Token ? KeyOperations.Token : KeyOperations.Authorize)
                    .Select(at => new KeyOperations(at.Key, Count(at, "sign"), Count(at, "decrypt")))
            );

        foreach (
            var type in new[]
            {
                "code",
                "id_token",
                "id_token token",
                "code id_token",
                "code token",
                "code id_token token",
            }
        )
        {
            AssertCounts(type, (await party.LogInAsync(new(), type, mayLogIn: true)).Hops);
        }
        AssertCounts(Scenarios.ClientCredentials, (await party.ClientCredentialsAsync()).Hops);

        var withRefresh = await offline.LogInAsync(new(), "code", mayLogIn: true);
        var model = new LoginModel(OpenIddictProfile.Instance, "code") { IssuesRefreshToken = true };
        Assert.Equal((4, 1), (Count(withRefresh.Hops, "sign"), Count(withRefresh.Hops, "decrypt")));
        Assert.Equal((4, 1), (model.Signatures, model.Decryptions));
        AssertCounts(
            Scenarios.Refresh,
            new Hop(
                Hop.Token,
                await offline.PostAsClientAsync(
                    new(server.Address, "connect/token"),
                    ("grant_type", "refresh_token"),
                    ("refresh_token", withRefresh.RefreshToken)
                )
            )
        );
    }

    [Theory]
    [InlineData("ES384", "bcrypt:4", TokenEncryption.Symmetric, true)]
    [InlineData("PS256", "argon2id:m64-t1", TokenEncryption.None, false)]
    [InlineData("RS256", "pbkdf2-sha512:100", TokenEncryption.Rsa, true)]
    public async Task Each_option_takes_effect(string algorithm, string hash, TokenEncryption encryption, bool reload)
    {
        await using var server = await Servers.StartAsync(
            Servers.Cheap with
            {
                Key = algorithm == "RS256" ? () => SigningKey.From(StandInKeys.Create(8192)) : null,
                Algorithm = SigningAlgorithms.Get(algorithm),
                Hash = PasswordSchemes.ParseSetting("", hash),
                Encryption = encryption,
                ReloadKey = reload,
                Hasher = Hasher.Pooled,
                Population = new() { Users = 3 },
            }
        );

        var login = await (
            await Servers.PartyAsync(_http, server.Address, Servers.Login(server.Address, "User3"))
        ).LogInAsync(new(), "code", mayLogIn: true);

        Assert.Equal(algorithm, Samples.Read(login.IdToken!).Tokens[0].Algorithm);
        Assert.Equal(encryption == TokenEncryption.None ? 3 : 5, login.AccessToken!.Split('.').Length);
        Assert.Equal(encryption == TokenEncryption.Rsa ? 1 : 0, Count(login.Hops, "decrypt"));
        Assert.Matches(
            @"(?m)^process_cpu_seconds_total \d",
            (await _http.SendAsync(new(server.Address, "metrics"), TestContext.Current.CancellationToken)).Body
        );
    }

    [Fact]
    public async Task A_realms_users_log_in_with_their_own_hashes()
    {
        using var temp = new TempFolder();

        // RFC 6070's third vector, as Keycloak would store it.
        var secretData = JsonSerializer.Serialize(
            new { value = Convert.FromHexString("4b007901b765489abead49d926f721d065a429c1"), salt = "salt"u8.ToArray() }
        );
        object User(string username, bool enabled) =>
            new
            {
                username,
                enabled,
                credentials = new[]
                {
                    new
                    {
                        type = "password",
                        secretData,
                        credentialData = """{"hashIterations":4096,"algorithm":"pbkdf2"}""",
                    },
                },
            };
        var realm = new
        {
            realm = "r",
            users = new[] { User("ann", true), User("bo", false) },
            clients = new[]
            {
                new
                {
                    clientId = "web",
                    publicClient = true,
                    redirectUris = new[] { RealmClient.LoopbackRedirect },
                },
            },
        };
        await using var server = await Servers.StartAsync(
            Servers.Cheap with
            {
                Population = new() { RealmPath = temp.Write("realm.json", JsonSerializer.Serialize(realm)) },
            }
        );
        async Task<Attempt> LogIn(string user, string password) =>
            await (
                await Servers.PartyAsync(_http, server.Address, Servers.Login(server.Address, user, password, "web"))
            ).LogInAsync(new(), "code", mayLogIn: true);

        Assert.NotNull((await LogIn("ann", "password")).IdToken);
        foreach (var (user, password) in new[] { ("ann", "other"), ("bo", "password"), ("demo", "demo-password") })
        {
            Assert.Contains(
                "is wrong",
                (await Assert.ThrowsAsync<MeasurementException>(() => LogIn(user, password))).Message
            );
        }
    }

    [Fact]
    public async Task The_login_page_works_in_chromium_and_prompt_none_needs_its_session()
    {
        await using var client = await Servers.MockAsync(app =>
            Microsoft.AspNetCore.Builder.RunExtensions.Run(app, _ => Task.CompletedTask)
        );
        using var temp = new TempFolder();
        var callback = $"{client.Urls.First()}/callback";
        var realm = new
        {
            users = new[]
            {
                new { username = "ann", credentials = new[] { new { type = "password", value = "pässword" } } },
            },
            clients = new[]
            {
                new
                {
                    clientId = "web",
                    publicClient = true,
                    redirectUris = new[] { callback },
                },
            },
        };
        await using var own = await Servers.StartAsync(
            Servers.Cheap with
            {
                Population = new() { RealmPath = temp.Write("realm.json", JsonSerializer.Serialize(realm)) },
            }
        );
        var authorize =
            $"{own.Address}connect/authorize?client_id=web&response_type=code&scope=openid&redirect_uri={callback}";

        await Browsers.WithPageAsync(async page =>
        {
            await page.GotoAsync($"{authorize}&prompt=none");
            Assert.Contains("error=login_required", page.Url);

            await page.GotoAsync($"{authorize}&prompt=login");
            await page.GetByLabel("User name").FillAsync("ann");
            await page.GetByLabel("Password").FillAsync("pässword");
            await page.GetByRole(Microsoft.Playwright.AriaRole.Button).ClickAsync();
            await page.WaitForURLAsync($"{callback}?code=**");

            await page.GotoAsync($"{authorize}&prompt=none");
            Assert.StartsWith($"{callback}?code=", page.Url);
        });
    }

    [Theory]
    [InlineData("--bind 192.0.2.1", "demo passwords")]
    [InlineData("--hash bcrypt:31", "the server's limit")]
    [InlineData("--algorithm HS256 --port 0", "cannot sign an id_token")]
    public async Task An_unsafe_or_impossible_server_is_refused(string line, string message) =>
        (await Tsb.Run(["serve", .. line.Split(' ')])).AssertRefused(message);

    private static int Count(IEnumerable<Hop> hops, string part) =>
        hops.Sum(hop =>
            int.Parse(
                Regex.Match(hop.Reply.ServerTiming!, $"{part};dur=[0-9.]+;desc=\"([0-9]+)\"").Groups[1].Value,
                CultureInfo.InvariantCulture
            )
        );
}

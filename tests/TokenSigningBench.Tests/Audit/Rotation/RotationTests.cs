using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using System.Text.Json.Nodes;
using Microsoft.IdentityModel.JsonWebTokens;
using Microsoft.IdentityModel.Tokens;
using TokenSigningBench.Crypto.Certificates;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Tests.Audit.Rotation;

public sealed class RotationTests : IDisposable
{
    // The application's own encryption key would differ at each start.
    private const string OnlyPastedKeys = """
        services.Configure<OpenIddict.Server.OpenIddictServerOptions>(own => own.EncryptionCredentials.Clear());
        services.PostConfigure<OpenIddict.Server.OpenIddictServerOptions>(own => own.DisableAccessTokenEncryption = false);
        """;

    private readonly TempFolder _temp = new();

    public void Dispose() => _temp.Dispose();

    [Theory]
    [InlineData(Applications.OpenIddict, "openiddict", "OpenIddict")]
    [InlineData(Applications.IdentityServer, "identityserver4", "IdentityServer4")]
    [InlineData(Applications.IdentityServer, "duende", "Duende IdentityServer")]
    [Trait("Category", "Long")]
    public async Task The_printed_code_changes_the_key_and_no_token_fails_before_it_is_retired(
        string app,
        string server,
        string heading
    )
    {
        // The old key is loaded by what `certs new` prints.
        var made = await Run("new", "--key", "rsa-2048", "--name", "old");
        var oldLines = $"{{\n{Section(made.Out, heading)}\n}}";
        string oldToken;
        await using (var before = await KeyedServer.StartAsync(app, oldLines, _temp))
            oldToken = await before.TokenAsync();
        var oldKid = new JsonWebToken(oldToken).Kid;

        // Duende's code is IdentityServer4's but for its namespaces, so each of the two tries one kind of key.
        string[] keys = server switch
        {
            "identityserver4" => ["rsa-2048"],
            "duende" => ["ec-p256"],
            _ => ["rsa-2048", "ec-p256"],
        };
        foreach (var key in keys)
        {
            var plan = (
                await Run(
                    "rotate",
                    "--from",
                    _temp["keys/old.crt"],
                    "--key",
                    key,
                    "--name",
                    key,
                    "--server",
                    server,
                    "--json"
                )
            ).Json;
            var newKid = (string?)plan["certificate"]!["thumbprint"];
            var load = $"{plan["load"]}".Replace("Duende.IdentityServer", "IdentityServer4");
            Task<KeyedServer> Start(int phase, string kept) =>
                KeyedServer.StartAsync(app, $"{kept}\n{InScope(load, plan["phases"]![phase]!)}", _temp);

            await using var announced = await Start(0, oldLines);
            var cached = await announced.JwksAsync();
            Assert.Equal(oldKid, new JsonWebToken(await announced.TokenAsync()).Kid);
            Assert.True(await announced.AcceptsAsync(oldToken));

            await using var switched = await Start(1, oldLines);
            var newToken = await switched.TokenAsync();
            Assert.Equal(newKid, new JsonWebToken(newToken).Kid);
            Assert.True(await VerifiesAsync(newToken, cached));
            Assert.True(await announced.AcceptsAsync(newToken));
            Assert.True(await VerifiesAsync(oldToken, await switched.JwksAsync()));
            Assert.True(await switched.AcceptsAsync(oldToken));

            await using var retired = await Start(2, "");
            Assert.Equal(newKid, new JsonWebToken(await retired.TokenAsync()).Kid);
            Assert.Equal(newKid, Assert.Single(new JsonWebKeySet(await retired.JwksAsync()).Keys).Kid);
            Assert.True(await retired.AcceptsAsync(newToken));
            Assert.False(await retired.AcceptsAsync(oldToken));

            if (key == "ec-p256")
            {
                var diagnosis = await Tsb.RunInvented([
                    "diagnose",
                    switched.App.Address,
                    .. switched.App.Login,
                    "--samples",
                    "1",
                ]);
                Assert.Contains(
                    $"signed by the P-256 key with kid '{newKid}'. Also published",
                    diagnosis.Text + diagnosis.Error
                );
            }
        }
    }

    [Fact]
    [Trait("Category", "Long")]
    public async Task The_printed_code_changes_the_encryption_key_and_nodes_in_neighbouring_phases_open_each_others_tokens()
    {
        var signing = Section((await Run("new", "--key", "ec-p256")).Out, "OpenIddict");

        // It expires before the new one, which OpenIddict would therefore prefer at once.
        var old = Section((await Run("new", "--key", "rsa-2048", "--use", "enc", "--days", "30")).Out, "OpenIddict");
        var plan = (
            await Run(
                "rotate",
                "--from",
                _temp["keys/encryption.crt"],
                "--key",
                "rsa-2048",
                "--server",
                "openiddict",
                "--json"
            )
        ).Json;
        var newKid = (string?)plan["certificate"]!["thumbprint"];
        string Phase(int index) => InScope($"{plan["load"]}", plan["phases"]![index]!);
        Task<KeyedServer> Start(string kept, string phase) =>
            KeyedServer.StartAsync(
                Applications.OpenIddict,
                $"{OnlyPastedKeys}\n{{\n{signing}\n}}\n{{\n{kept}\n}}\n{phase}",
                _temp
            );

        await using var before = await Start(old, "");
        var oldToken = await before.TokenAsync();
        Assert.True(new JsonWebToken(oldToken).IsEncrypted);

        await using var announced = await Start(old, Phase(0));
        Assert.True(await announced.AcceptsAsync(oldToken));
        Assert.True(await before.AcceptsAsync(await announced.TokenAsync()));

        await using var switched = await Start(old, Phase(1));
        var newToken = await switched.TokenAsync();
        Assert.Equal(newKid, new JsonWebToken(newToken).Kid);
        Assert.True(await switched.AcceptsAsync(oldToken));
        Assert.True(await announced.AcceptsAsync(newToken));
        Assert.False(await before.AcceptsAsync(newToken));

        await using var retired = await Start("", Phase(2));
        Assert.True(await retired.AcceptsAsync(newToken));
        Assert.True(await switched.AcceptsAsync(await retired.TokenAsync()));
        Assert.False(await retired.AcceptsAsync(oldToken));
    }

    [Fact]
    public async Task The_first_phase_works_though_the_old_encryption_certificate_has_expired()
    {
        var order = new NewCertificate(KeySpec.Rsa(2048), _temp["keys"], "old", "old", Days: 30, ForEncryption: true);
        var old = await order.IssueAsync(
            KeyedServer.Password,
            DateTimeOffset.UtcNow.AddDays(-60),
            TestContext.Current.CancellationToken
        );
        var plan = (
            await Run(
                "rotate",
                "--from",
                _temp["keys/old.crt"],
                "--key",
                "rsa-2048",
                "--server",
                "openiddict",
                "--json"
            )
        ).Json;
        var code = $$"""
            {{OnlyPastedKeys}}
            services.AddOpenIddict().AddServer(server => server.AddEphemeralSigningKey()
                .AddEncryptionCertificate(X509CertificateLoader.LoadPkcs12FromFile("old.pfx", password)));
            {{InScope($"{plan["load"]}", plan["phases"]![0]!)}}
            """;

        await using var announced = await KeyedServer.StartAsync(Applications.OpenIddict, code, _temp);

        var token = await announced.TokenAsync();
        Assert.Equal(old.Thumbprint, new JsonWebToken(token).Kid);
        Assert.True(await announced.AcceptsAsync(token));
        Assert.Contains("Deploy phase 1 at once", $"{plan["notes"]}");
    }

    [Theory]
    [InlineData(X509KeyUsageFlags.KeyEncipherment, "--server openiddict", "enc")]
    [InlineData(X509KeyUsageFlags.KeyEncipherment, "--server duende --use sig", "sig")]
    [InlineData(X509KeyUsageFlags.KeyEncipherment | X509KeyUsageFlags.DigitalSignature, "--server openiddict", "sig")]
    [InlineData(
        X509KeyUsageFlags.KeyEncipherment | X509KeyUsageFlags.DigitalSignature,
        "--server openiddict --use enc",
        "enc"
    )]
    public async Task The_new_key_has_the_old_ones_use_unless_one_is_given(
        X509KeyUsageFlags usage,
        string line,
        string use
    )
    {
        var plan = (
            await Run(["rotate", "--from", Certificate(usage), "--key", "rsa-2048", "--json", .. line.Split(' ')])
        ).Json;

        Assert.Equal((use, use), ((string?)plan["use"], (string?)plan["certificate"]!["use"]));
    }

    [Theory]
    [InlineData("--server duende", "--use sig if it signs")]
    [InlineData("--server keycloak", "--use sig if it signs")]
    [InlineData("--server openiddict --key ec-p256", "needs an RSA key")]
    [InlineData("--server openiddict --jwks-cache 1h", "not in the JWKS")]
    public async Task A_bad_order_for_an_encryption_key_makes_no_key(string line, string message)
    {
        (
            await Run(["rotate", "--from", Certificate(X509KeyUsageFlags.KeyEncipherment), .. line.Split(' ')])
        ).AssertRefused(message);

        Assert.False(Directory.Exists(_temp["keys"]));
    }

    [Fact]
    public async Task A_new_server_signs_with_an_ec_key_and_openiddict_takes_an_encryption_key()
    {
        var signing = (await Run("new", "--key", "ec-p256")).Out;
        var encryption = (await Run("new", "--key", "rsa-2048", "--use", "enc")).Out;

        await using var openIddict = await KeyedServer.StartAsync(
            Applications.OpenIddict,
            $"{{\n{Section(signing, "OpenIddict")}\n}}\n{{\n{Section(encryption, "OpenIddict")}\n}}",
            _temp
        );
        await using var identityServer = await KeyedServer.StartAsync(
            Applications.IdentityServer,
            Section(signing, "IdentityServer4"),
            _temp
        );

        var jwks = File.ReadAllText(_temp["keys/signing.jwks.json"]);
        Assert.True(await VerifiesAsync(await openIddict.TokenAsync(), jwks));
        Assert.True(await VerifiesAsync(await identityServer.TokenAsync(), jwks));
        Assert.Equal(Section(signing, "IdentityServer4"), Section(signing, "Duende IdentityServer"));

        var fromUrl = (await Run("rotate", "--from", identityServer.App.Address, "--key", "ec-p256", "--json")).Json;
        Assert.Equal(new JsonWebKeySet(jwks).Keys[0].Kid, (string?)fromUrl["oldKeys"]![0]!["kid"]);
    }

    [Fact]
    public async Task The_dates_follow_from_the_cache_time_and_the_lifetime_and_keycloak_gets_no_file()
    {
        var jwks = _temp.Write("jwks", Samples.Jwks(4096));

        var plan = (
            await Run(
                "rotate",
                "--from",
                jwks,
                "--server",
                "keycloak",
                "--key",
                "ec-p256",
                "--jwks-cache",
                "2h",
                "--token-lifetime",
                "3d",
                "--json"
            )
        ).Json;

        var dates = plan["phases"]!.AsArray().Select(phase => (DateTimeOffset)phase!["notBefore"]!).ToList();
        Assert.Equal([0, 2, 74], dates.Select(date => (date - dates[0]).TotalHours));
        Assert.Contains("Default Signature Algorithm to ES256", $"{plan["phases"]![1]!["instruction"]}");
        Assert.False(Directory.Exists(_temp["keys"]));
    }

    [Fact]
    public async Task The_algorithm_in_use_is_kept()
    {
        var jwks = JsonNode.Parse(Samples.Jwks(4096))!;
        jwks["keys"]![0]!["alg"] = "PS256";

        var plan = (
            await Run(
                "rotate",
                "--from",
                _temp.Write("jwks", $"{jwks}"),
                "--server",
                "duende",
                "--key",
                "rsa-2048",
                "--json"
            )
        ).Json;

        Assert.Contains("\"PS256\"", $"{plan["load"]}");
    }

    [Theory]
    [InlineData("--key rsa-2048", "Give --server")]
    [InlineData("--server keycloak --key rsa-8192", "does not generate")]
    [InlineData("--server openiddict --use enc", "holds no encryption key")]
    [InlineData("--server duende --days 10", "would expire before the last phase")]
    [InlineData("--server duende --jwks-cache 99999999d", "limit")]
    public async Task A_bad_order_makes_no_key(string line, string message)
    {
        (await Run(["rotate", "--from", _temp.Write("jwks", Samples.Jwks(4096)), .. line.Split(' ')])).AssertRefused(
            message
        );

        Assert.False(Directory.Exists(_temp["keys"]));
    }

    private static string InScope(string load, JsonNode phase) => $"{{\n{load}\n{phase["code"]}\n}}";

    // What a reader copies from the output of `certs new`: the lines that load the key, and the line for one server.
    private static string Section(string output, string server)
    {
        var lines = output
            .ReplaceLineEndings("\n")
            .Split('\n')
            .SkipWhile(line => !line.StartsWith("using ", StringComparison.Ordinal))
            .ToList();
        return string.Join(
            '\n',
            lines.TakeWhile(line => line.Length > 0).Append(lines[lines.IndexOf($"// {server}") + 1])
        );
    }

    private static async Task<bool> VerifiesAsync(string token, string jwks)
    {
        TokenValidationParameters signatureOnly = new()
        {
            IssuerSigningKeys = new JsonWebKeySet(jwks).GetSigningKeys(),
            IssuerValidator = (issuer, _, _) => issuer,
            RequireAudience = false,
            ValidAudiences = ["web"],
        };
        return (await new JsonWebTokenHandler().ValidateTokenAsync(token, signatureOnly)).IsValid;
    }

    private string Certificate(X509KeyUsageFlags usage)
    {
        using var key = RSA.Create();
        key.ImportFromPem(Samples.PrivatePem());
        using var certificate = KeyCertificates.SelfSign(
            key,
            new("CN=old"),
            HashAlgorithmName.SHA256,
            usage,
            DateTimeOffset.UtcNow,
            TimeSpan.FromDays(30)
        );
        return _temp.Write("old.crt", certificate.ExportCertificatePem());
    }

    private Task<Tsb> Run(params string[] words) =>
        Tsb.RunInvented([
            "certs",
            .. words,
            "--out",
            _temp["keys"],
            "--password-file",
            _temp.Write("password", KeyedServer.Password),
        ]);
}

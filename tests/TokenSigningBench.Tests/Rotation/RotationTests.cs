using System.Text.Json.Nodes;
using Microsoft.IdentityModel.JsonWebTokens;
using Microsoft.IdentityModel.Tokens;

namespace TokenSigningBench.Tests.Rotation;

public sealed class RotationTests : IDisposable
{
    private readonly TempFolder _temp = new();

    public void Dispose() => _temp.Dispose();

    [Theory]
    [InlineData(Applications.OpenIddict, "openiddict", "OpenIddict")]
    [InlineData(Applications.IdentityServer, "identityserver4", "IdentityServer4")]
    [InlineData(Applications.IdentityServer, "duende", "Duende IdentityServer")]
    public async Task The_printed_code_changes_the_key_and_no_token_fails_before_it_is_retired(string app, string server, string heading)
    {
        // The old key is loaded by what `certs new` prints.
        var made = await Run("new", "--key", "rsa-2048", "--name", "old");
        var oldLines = $"{{\n{Section(made.Out, heading)}\n}}";
        string oldToken;
        await using (var before = await KeyedServer.StartAsync(app, oldLines, _temp))
            oldToken = await before.TokenAsync();
        var oldKid = new JsonWebToken(oldToken).Kid;

        // Duende's code is IdentityServer4's but for its namespaces, so one kind of key is enough there.
        foreach (var key in server == "duende" ? ["ec-p256"] : new[] { "rsa-2048", "ec-p256" })
        {
            var plan = (
                await Run("rotate", "--from", _temp["keys/old.crt"], "--key", key, "--name", key, "--server", server, "--json")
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
                var diagnosis = await Tsb.RunInvented(["diagnose", switched.App.Address, .. switched.App.Login, "--samples", "1"]);
                Assert.Contains($"signed by the P-256 key with kid '{newKid}'. Also published", diagnosis.Text + diagnosis.Error);
            }
        }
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
            await Run("rotate", "--from", _temp.Write("jwks", $"{jwks}"), "--server", "duende", "--key", "rsa-2048", "--json")
        ).Json;

        Assert.Contains("\"PS256\"", $"{plan["load"]}");
    }

    [Theory]
    [InlineData("--key rsa-2048", "Give --server")]
    [InlineData("--server keycloak --key rsa-8192", "does not generate")]
    [InlineData("--server duende --days 10", "would expire before the last phase")]
    [InlineData("--server duende --jwks-cache 99999999d", "limit")]
    public async Task A_bad_order_makes_no_key(string line, string message)
    {
        (await Run(["rotate", "--from", _temp.Write("jwks", Samples.Jwks(4096)), .. line.Split(' ')])).AssertRefused(message);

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
        return string.Join('\n', lines.TakeWhile(line => line.Length > 0).Append(lines[lines.IndexOf($"// {server}") + 1]));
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

    private Task<Tsb> Run(params string[] words) =>
        Tsb.RunInvented(["certs", .. words, "--out", _temp["keys"], "--password-file", _temp.Write("password", KeyedServer.Password)]);
}

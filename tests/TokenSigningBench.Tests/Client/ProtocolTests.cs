using System.Security.Cryptography;
using Microsoft.AspNetCore.Http;
using TokenSigningBench.Client;
using static TokenSigningBench.Tests.Client.ScriptedProvider;

namespace TokenSigningBench.Tests.Client;

/// <summary>What real clients require, and what must never be sent or shown.</summary>
public sealed class ProtocolTests : IDisposable
{
    private readonly TempFolder _temp = new();

    public void Dispose() => _temp.Dispose();

    [Theory]
    [InlineData("required", "ES256")]
    [InlineData("optional", "PS256")]
    public async Task It_pushes_its_request_and_signs_its_assertion_for_the_oidc_provider_package(
        string pushing,
        string algorithm
    )
    {
        using AsymmetricAlgorithm key =
            algorithm == "ES256" ? ECDsa.Create(ECCurve.NamedCurves.nistP256) : RSA.Create(2048);
        using var provider = await NodeProvider.StartAsync(
            _temp.Write("public.pem", key.ExportSubjectPublicKeyInfoPem()),
            pushing
        );
        string[] client =
        [
            "--client-id",
            "signed",
            "--client-key",
            _temp.Write("client.pem", key.ExportPkcs8PrivateKeyPem()),
        ];
        string[] user =
        [
            "--redirect-uri",
            "https://client.example/callback",
            "--user",
            "ann",
            "--user-password-file",
            _temp.Write("p", "any"),
        ];
        string[] options = pushing == "optional" ? ["--par", "--client-key-algorithm", algorithm] : [];

        var run = await Tsb.RunInvented([
            "diagnose",
            provider.Issuer,
            .. client,
            .. user,
            .. options,
            "--samples",
            "1",
            "--json",
        ]);

        Assert.Contains(
            "push authorize password",
            string.Join(' ', run.Json["steps"]!.AsArray().Select(step => step!["name"]))
        );
    }

    [Fact]
    public async Task IdentityServer_is_sent_no_request_that_it_logs_as_an_error()
    {
        var app = await Applications.StartAsync(Applications.IdentityServer);
        await using (app)
        {
            var run = await Tsb.RunInvented(["diagnose", app.Address, .. app.Login, "--samples", "1", "--details"]);

            Assert.Contains("Signing was not measured on the server", run.Text);
            Assert.DoesNotMatch(@"answered 404|optional probe", run.Text);
        }

        Assert.DoesNotContain("fail:", await app.Log);
    }

    [Fact]
    public async Task The_password_grant_needs_no_browser_and_stops_at_a_refused_password()
    {
        await using var server = new ScriptedProvider { Before = { [Token] = Wait(600) } };
        string[] wrong = ["--user", "ann", "--user-password-file", _temp.Write("p", "wrong")];

        (await server.DiagnoseAsync([.. server.Client, .. wrong, "--flow", "password"])).AssertRefused(
            "invalid_grant",
            exit: 3
        );
        Assert.Equal(1, server.Visits(Token));
        var run = await server.DiagnoseAsync([
            .. server.Client,
            .. server.User,
            "--flow",
            "password",
            "--samples",
            "1",
        ]);

        Assert.Matches("in POST /token. [^.]* is the password step", run.Text);
        Assert.Contains("or a remote signer", run.Text);
        Assert.Equal(0, server.Visits("/authorize"));
    }

    [Theory]
    [InlineData(false, "Basic *** ", "password=***&")]
    [InlineData(true, "password=***&", "client_assertion=***")]
    public async Task Secrets_are_masked_in_every_form_that_was_sent(bool hasKey, string first, string second)
    {
        await using var server = new ScriptedProvider();
        var code = "echo";
        server.Before[Token] = async (context, _) =>
        {
            using var reader = new StreamReader(context.Request.Body);
            var fields = (await reader.ReadToEndAsync())
                .Split('&')
                .Where(field => field.Split('=')[0] is "password" or "client_assertion");
            var echo =
                $"{context.Request.Headers.Authorization.ToString().TrimEnd('=')} {string.Join("& ", fields)}& {Password} https://u:p@host/";
            await Results.BadRequest(new { error = code, error_description = echo }).ExecuteAsync(context);
        };
        var client = hasKey
            ? ["--client-id", "web", "--client-key", _temp.Write("key.pem", Samples.PrivatePem())]
            : server.Client;

        string[] login = [.. client, .. server.User, "--flow", "password"];

        var diagnosis = await server.DiagnoseAsync([.. login, "--json"]);
        Assert.Equal((3, 1), (diagnosis.Exit, server.Visits(Token)));
        Assert.DoesNotMatch(@"w/ord|w%2Ford|cret\+|eyJ|d2Vi|u:p@", diagnosis.Out + diagnosis.Error);

        // A refused password is no diagnosis, and the error quotes the server.
        code = "invalid_grant";
        var run = await server.DiagnoseAsync(login);
        run.AssertRefused(first, exit: 3);
        Assert.Contains(second, run.Error);
        Assert.Contains("& *** https://***@host/", run.Error);
    }

    [Fact]
    public async Task An_assertion_is_made_for_no_issuer_that_was_not_named()
    {
        await using var other = new ScriptedProvider();
        await other.StartAsync();
        await using var server = new ScriptedProvider();
        server.Before[Discovery] = (context, _) =>
            context.Response.WriteAsJsonAsync(
                new
                {
                    issuer = other.Address,
                    jwks_uri = server.Address + Keys,
                    token_endpoint = server.Address + Token,
                }
            );

        var run = await server.DiagnoseAsync(
            "--client-id",
            "web",
            "--client-key",
            _temp.Write("key.pem", Samples.PrivatePem())
        );

        run.AssertRefused($"--allow-origin {other.Address}");
        Assert.Equal(0, server.Visits(Token));
    }

    [Theory]
    [InlineData("http://ann:hunter2@")]
    [InlineData("htp://ann:hunter2@")]
    [InlineData("ann:hunter2@")]
    public async Task A_urls_user_information_is_never_printed(string start)
    {
        await using var server = new ScriptedProvider();
        await server.StartAsync();

        var run = await Tsb.RunInvented("diagnose", start + new Uri(server.Address).Authority);

        run.AssertRefused("no user name");
        Assert.DoesNotContain("hunter2", run.Out + run.Error);
    }

    [Theory]
    [InlineData("--flow password", "needs --user")]
    [InlineData("--par", "this flow has none")]
    [InlineData("--timeout 31s", "limit of 30s")]
    [InlineData("--client-key missing.pem", "does not exist")]
    public async Task Bad_options_are_refused_before_anything_is_sent(string options, string message)
    {
        await using var server = new ScriptedProvider();

        (await server.DiagnoseAsync([.. server.Client, .. options.Split(' ')])).AssertRefused(message);

        Assert.Equal(0, server.Visits(Discovery));
    }

    [Fact]
    public async Task A_page_that_is_nested_past_the_limit_is_refused_and_parsing_can_be_cancelled()
    {
        static string Nested(int depth) => string.Concat(Enumerable.Repeat("<div>", depth));
        await using var server = new ScriptedProvider { Page = Nested(100_000) };

        Assert.Null(BoundedHtml.Parse(Nested(520), TestContext.Current.CancellationToken));
        (await server.DiagnoseAsync(server.Login)).AssertRefused("more than 512 deep", exit: 3);
        Assert.NotNull(BoundedHtml.Parse(Nested(500), TestContext.Current.CancellationToken));
        Assert.Throws<OperationCanceledException>(() => BoundedHtml.Parse(Nested(500), new(canceled: true)));
    }
}

using System.Text.Json.Nodes;
using Microsoft.AspNetCore.Http;
using TokenSigningBench.Tests.Diagnostics.Files;
using static TokenSigningBench.Tests.Client.ScriptedProvider;

namespace TokenSigningBench.Tests.Client;

/// <summary>
/// From the URL alone. Other tests share the cores, so these check that the planted cause is named, and never its time.
/// </summary>
public sealed class OutsideCauseTests
{
    [Fact]
    public async Task A_slow_signing_step_makes_suspects_of_key_loading_and_a_remote_signer()
    {
        await using var server = new ScriptedProvider { Before = { [Token] = Wait(600) } };

        var run = await server.DiagnoseAsync([.. server.Login, "--samples", "1", "--json"]);

        Assert.Equal(
            ("suspected", "suspected"),
            (Field(run, "key-loading", "basis"), Field(run, "remote-signer", "basis"))
        );
        Assert.Equal("POST /token", Field(run, "unexplained", "endpoint"));
        Assert.Contains("--pid ID", Field(run, "unexplained", "fix"));
        Assert.Empty(run.Json["ruledOut"]!.AsArray());
    }

    [Fact]
    public async Task A_slow_form_is_the_password_step_and_no_unseen_hash_is_weakened()
    {
        await using var server = new ScriptedProvider { Before = { [Form] = Wait(700) } };

        var run = await server.DiagnoseAsync([.. server.Login, "--samples", "1"]);

        Assert.Matches("in POST /login. [^.]* is the password step", run.Text);
        Assert.Contains("a costly password hash, or a wait for a directory", run.Text);
        Assert.DoesNotMatch("calibrate|Lower|No findings", run.Text);
    }

    [Theory]
    [InlineData(Form)]
    [InlineData(Discovery)]
    public async Task A_slow_first_request_is_a_cold_start(string path)
    {
        await using var server = new ScriptedProvider { Before = { [path] = Wait(4000, visit => visit == 0) } };

        var run = await server.DiagnoseAsync([.. server.Login, "--samples", "3", "--json"]);

        Assert.EndsWith(path, Field(run, "cold-start", "endpoint"));
    }

    [Fact]
    public async Task One_login_in_eight_stalls_and_the_default_samples_show_it()
    {
        await using var server = new ScriptedProvider { Before = { [Token] = Wait(1600, visit => visit % 8 == 7) } };

        var run = await server.DiagnoseAsync([.. server.Login, "--json"]);

        Assert.Equal("POST /token", Field(run, "stalls", "endpoint"));
        Assert.InRange(server.Visits(Token), 8, 21);
    }

    [Fact]
    public async Task A_request_past_the_limit_is_a_stall_and_the_good_samples_are_kept()
    {
        await using var server = new ScriptedProvider
        {
            Before = { [Token] = Wait(Timeout.Infinite, visit => visit == 2) },
        };

        var run = await server.DiagnoseAsync([.. server.Login, "--samples", "3", "--timeout", "3s", "--details"]);

        Assert.Matches("1 of 4 logins got no reply in POST /token before the client gave up, after", run.Text);
        Assert.Contains("Logins: 3 succeeded and 1 given up", run.Text);
    }

    [Fact]
    public async Task A_slow_warm_jwks_is_slow_metadata()
    {
        await using var server = new ScriptedProvider { Before = { [Keys] = Wait(700) } };

        var run = await server.DiagnoseAsync("--samples", "1", "--json");

        Assert.Equal("GET /keys", Field(run, "slow-metadata", "endpoint"));
    }

    [Fact]
    public async Task Logins_that_are_slow_only_at_once_are_queueing()
    {
        using var turn = new SemaphoreSlim(1);
        async Task OneAtATimeAsync()
        {
            await turn.WaitAsync(TestContext.Current.CancellationToken);
            await Task.Delay(100, TestContext.Current.CancellationToken);
            turn.Release();
        }

        await using var server = new ScriptedProvider { Before = { [Token] = (_, _) => OneAtATimeAsync() } };

        var run = await server.DiagnoseAsync([.. server.Login, "--samples", "3", "--concurrency", "24", "--json"]);

        Assert.Equal("24", Field(run, "queueing", "concurrency"));
    }

    [Fact]
    public async Task Only_a_token_tells_which_of_two_keys_signs_and_a_retired_one_is_no_fault()
    {
        await using var server = new ScriptedProvider { RetiredBits = 8192 };

        var unknown = await server.DiagnoseAsync("--json");
        var known = await server.DiagnoseAsync([.. server.Login, "--samples", "1", "--json"]);

        Assert.Contains("cannot be known which key signs", unknown.Out);
        Assert.DoesNotMatch("Rotate|\"signs\": true|\"id\": \"signing\"", unknown.Out);
        Assert.Contains("signed by the RSA-2048 key with kid 'current'", known.Out);
        Assert.Empty(known.Json["findings"]!.AsArray());
    }

    [Theory]
    [InlineData("/auth/realms/typo")]
    [InlineData("/typo")]
    [InlineData("/typo/connect/authorize?client_id=web")]
    [InlineData("/typo/.well-known/openid-configuration")]
    public async Task A_mistyped_issuer_is_refused_and_the_one_above_it_suggested(string path)
    {
        await using var server = new ScriptedProvider();
        await server.StartAsync();

        var run = await Tsb.RunInvented("diagnose", server.Address + path);

        run.AssertRefused($"if you meant that one, give {server.Address}/", exit: 3);
        Assert.Equal(0, server.Visits(Keys));
    }

    [Fact]
    public async Task Server_timing_is_shown_and_rules_nothing_out()
    {
        await using var server = new ScriptedProvider();
        server.Before[Form] = (context, _) =>
            Task.FromResult(context.Response.Headers["Server-Timing"] = "hash;dur=5, ldap;desc=\"bind\";dur=590");
        var run = await server.DiagnoseAsync([.. server.Login, "--samples", "1", "--json"]);

        Assert.Equal(
            590,
            (double)
                run.Json["steps"]!.AsArray().Single(step => (string?)step!["name"] == "password")!["serverTimingMs"]![
                    "ldap"
                ]!
        );
        Assert.Empty(run.Json["ruledOut"]!.AsArray());
    }

    [Fact]
    public async Task A_server_that_fails_every_login_gets_three_passwords_and_an_answer()
    {
        await using var server = new ScriptedProvider
        {
            Before = { [Form] = (context, _) => Results.Problem().ExecuteAsync(context) },
        };
        var run = await server.DiagnoseAsync([.. server.Login, "--concurrency", "9", "--fail-on", "login:1s"]);

        Assert.Contains("3 of 3 logins failed with 500", run.Text);
        Assert.Equal((1, 3), (run.Exit, server.Visits(Form)));
    }

    [Fact]
    public async Task A_log_beside_the_url_adds_its_causes_and_hides_none()
    {
        using var folder = new TempFolder();
        await using var server = new ScriptedProvider { Before = { [Form] = Wait(700) } };
        var run = await server.DiagnoseAsync([
            folder.Write("app.log", LogTests.Console),
            .. server.Login,
            "--samples",
            "1",
            "--json",
        ]);

        Assert.Equal(
            ("POST /connect/token", "POST /login"),
            (Field(run, "slow-query", "endpoint"), Field(run, "password-hash", "endpoint"))
        );
        Assert.Equal(2, run.Json["coverage"]!.AsArray().Count);
    }

    private static string? Field(Tsb run, string id, string name)
    {
        var cause = run.Json["causes"]!.AsArray().OfType<JsonNode>().FirstOrDefault(each => (string?)each["id"] == id);
        Assert.True(cause is not null, $"{id} is not among {run.Json["causes"]}");
        return cause[name]?.ToString();
    }
}

using System.Text.Json.Nodes;
using System.Text.RegularExpressions;
using TokenSigningBench.Commands;
using TokenSigningBench.Diagnostics.Reading.DotNet;

namespace TokenSigningBench.Tests.Diagnostics.Processes;

/// <summary>Identity's own pages, watched while other people log in.</summary>
public sealed partial class StockIdentityTests
{
    private static CancellationToken Token => TestContext.Current.CancellationToken;

    [Fact]
    public async Task A_slow_second_factor_is_named()
    {
        await using var app = await Applications.StartAsync(
            Applications.Identity,
            "--Faults=second-factor",
            "--Iterations=1000"
        );
        async Task LogInAsync()
        {
            using var browser = await SendPasswordAsync(app, "alice-password");
            await SubmitAsync(browser, "Identity/Account/LoginWith2fa", new() { ["Input.TwoFactorCode"] = "123456" });
        }

        await LogInAsync();
        var (_, answer) = await WatchAsync(app, LogInAsync, logins: 2);

        var first = answer["causes"]![0]!;
        Assert.Equal(
            ("outgoing-call", "POST /Identity/Account/LoginWith2fa"),
            ((string?)first["id"], (string?)first["endpoint"])
        );
        Assert.Contains("SlowAuthenticator", $"{first["where"]}");
        Assert.Equal("unhealthy", (string?)answer["health"]);
    }

    [Fact]
    public async Task Refusing_everybody_fails_the_gate()
    {
        await using var app = await Applications.StartAsync(Applications.Identity, "--Iterations=1000");

        (await SendPasswordAsync(app, "alice-password")).Dispose();
        var (exit, answer) = await WatchAsync(
            app,
            async () => (await SendPasswordAsync(app, "not-her-password")).Dispose(),
            logins: 6
        );

        Assert.Equal((1, 0, 6), (exit, (int)answer["logins"]!["succeeded"]!, (int)answer["logins"]!["refused"]!));
        Assert.Contains(answer["symptoms"]!.AsArray(), symptom => (string?)symptom!["kind"] == "refuses");
        Assert.Equal("wrong-password", (string?)answer["causes"]![0]!["id"]);
        Assert.DoesNotContain("alice", $"{answer}");
    }

    [Fact]
    public async Task Identitys_metrics_count_the_refusals_that_a_status_hides()
    {
        await using var app = await Applications.StartAsync(Applications.Identity, "--Iterations=1000");
        await using var target = ProcessTarget.ById(app.Pid);
        using var watch = await ProcessWatch.StartAsync(target, new([]), new(new([])), null, Token);
        using var browser = new HttpClient { BaseAddress = new(app.Address) };

        foreach (var (who, phrase) in new[] { ("alice", "wrong"), ("nobody", "wrong"), ("alice", "alice-password") })
            await SubmitAsync(browser, "members/enter", new() { ["who"] = $"{who}@example.com", ["phrase"] = phrase });

        // They are published once a second.
        await Task.Delay(3000, Token);
        Assert.Equal(2, (await watch.StopAsync()).Evidence.Refusals);
    }

    private static async Task<(int Exit, JsonNode Answer)> WatchAsync(
        RunningApplication app,
        Func<Task> logIn,
        int logins
    )
    {
        using var watcher = Peer.Start(
            WorkerCommand.Self()[0],
            [
                .. WorkerCommand.Self().Skip(1),
                "diagnose",
                "--pid",
                $"{app.Pid}",
                "--duration",
                "6s",
                "--fail-on",
                "login:30s",
                "--json",
            ]
        );
        Assert.StartsWith("Watching", await watcher.StandardError.ReadLineAsync(Token));
        await Task.WhenAll(Enumerable.Range(0, logins).Select(_ => logIn()));

        var answer = JsonNode.Parse(await watcher.StandardOutput.ReadToEndAsync(Token))!;
        await watcher.WaitForExitAsync(Token);
        return (watcher.ExitCode, answer);
    }

    private static async Task<HttpClient> SendPasswordAsync(RunningApplication app, string password)
    {
        var browser = new HttpClient { BaseAddress = new(app.Address) };
        await SubmitAsync(
            browser,
            "Identity/Account/Login",
            new() { ["Input.Email"] = "alice@example.com", ["Input.Password"] = password }
        );
        return browser;
    }

    private static async Task SubmitAsync(HttpClient browser, string page, Dictionary<string, string> fields)
    {
        fields["__RequestVerificationToken"] = AntiForgery()
            .Match(await browser.GetStringAsync(page, Token))
            .Groups[1]
            .Value;
        using var form = new FormUrlEncodedContent(fields);
        (await browser.PostAsync(page, form, Token)).Dispose();
    }

    [GeneratedRegex("__RequestVerificationToken[^>]*value=\"([^\"]+)")]
    private static partial Regex AntiForgery();
}

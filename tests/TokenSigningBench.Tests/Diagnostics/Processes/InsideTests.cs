using System.Diagnostics;
using System.Text.Json.Nodes;
using TokenSigningBench.Commands;
using TokenSigningBench.Diagnostics.Reading.DotNet;

namespace TokenSigningBench.Tests.Diagnostics.Processes;

/// <summary>
/// Real applications with planted faults. Other tests share the cores, so these check that a fault is named with its
/// place; its rank and its time are for tools/lab/planted.js.
/// </summary>
public sealed class InsideTests : IDisposable
{
    private readonly TempFolder _temp = new();

    public void Dispose() => _temp.Dispose();

    [Fact]
    public async Task OpenIddicts_faults_are_named_and_no_secret_is_shown()
    {
        await using var app = await Applications.StartAsync(
            Applications.OpenIddict,
            "--Faults",
            "audit-query,fraud-check,vault-rsa"
        );

        var run = await Diagnose(app, "--out", _temp["ticket.html"]);

        AssertNamed(run, "slow-query", "SELECT … FROM \"?AuditEvents");
        AssertNamed(run, "outgoing-call", @"127\.0\.0\.1:\d+/users/…, from FraudClient\.");
        AssertNamed(run, "remote-signer", "VaultRsa");
        Assert.Contains("Waterfall", File.ReadAllText(_temp["ticket.html"]));
        Assert.DoesNotMatch(
            "alice|S3CR3T|web-secret|\\?\\w+=",
            run.Out + run.Error + File.ReadAllText(_temp["ticket.html"])
        );
    }

    [Fact]
    public async Task IdentityServers_faults_are_named_on_dotnet_8_and_again_from_the_kept_trace()
    {
        await using var app = await Applications.StartOnNet8Async(
            "--Faults",
            "directory-lookup,backtracking-regex,pem-per-request"
        );

        var run = await Diagnose(app, "--keep-trace", _temp["login.nettrace"]);
        var fromFile = await Tsb.Run("diagnose", _temp["login.nettrace"], "--json");

        foreach (var each in new[] { run, fromFile })
        {
            AssertNamed(each, "outgoing-call", "CorporateDirectory");
            AssertNamed(each, "own-code", "EmailPolicy");
            AssertNamed(each, "key-loading", "PemCredentialStore");
        }

        if (!OperatingSystem.IsWindows())
            Assert.Equal(UnixFileMode.UserRead | UnixFileMode.UserWrite, File.GetUnixFileMode(_temp["login.nettrace"]));
        var cut = _temp.Write("cut.nettrace", File.ReadAllBytes(_temp["login.nettrace"])[..50_000]);
        (await Tsb.Run("diagnose", cut)).AssertRefused("cut off");
    }

    // With the other tests here, every cause that shows in logins made in turn.
    [Theory]
    [InlineData(Applications.OpenIddict, "bcrypt-secret,query-per-group")]
    [InlineData(Applications.OpenIddict, "locked-cache")]
    [InlineData(Applications.IdentityServer, "managed-rsa,large-buffers")]
    [Trait("Category", "Long")]
    public async Task Each_other_planted_cause_is_named(string application, string faults)
    {
        await using var app = await Applications.StartAsync(application, "--Faults", faults, "--ReloadMs=2500");
        var run = await Diagnose(app, "--samples", "3");

        var planted = JsonNode
            .Parse(File.ReadAllText(Path.Combine(Peer.Repository, "tests", "apps", "faults.json")))!
            .AsArray();
        foreach (var fault in planted.Where(fault => faults.Split(',').Contains($"{fault!["fault"]}")))
            AssertNamed(run, $"{fault!["cause"]}", "");
    }

    [Fact]
    public async Task Blocked_threads_are_named_under_load()
    {
        await using var app = await Applications.StartAsync(Applications.IdentityServer, "--Faults", "thread-sleep");

        AssertNamed(await Diagnose(app, "--concurrency", "16"), "thread-starvation", "MainframeGateway");
    }

    [Fact]
    public async Task A_wait_for_our_pool_is_the_password_hash()
    {
        await using var app = await Applications.StartAsync(
            Applications.OpenIddict,
            "--Pooled",
            "true",
            "--Iterations",
            "600000"
        );

        AssertNamed(await Diagnose(app, "--password-limit", "50ms"), "password-hash", "");
    }

    [Fact]
    public async Task A_watch_says_when_nobody_logged_in_and_when_the_process_ends()
    {
        await using var app = await Applications.StartAsync(Applications.IdentityServer);
        Assert.Contains($"add --pid {app.Pid}", (await Tsb.Run("diagnose", app.Address)).Error);
        (await Tsb.Run("diagnose", app.Address, "--fail-on", "login:1s")).AssertRefused("needs");
        var idle = await Tsb.Run("diagnose", "--pid", $"{app.Pid}", "--duration", "200ms");
        Assert.Contains("There is no login", idle.Text);
        Assert.Equal(3, idle.Exit);

        using var watcher = Peer.Start(
            WorkerCommand.Self()[0],
            [.. WorkerCommand.Self().Skip(1), "diagnose", "--pid", $"{app.Pid}", "--duration", "2m"]
        );
        Assert.StartsWith("Watching", await watcher.StandardError.ReadLineAsync(TestContext.Current.CancellationToken));
        using (var server = Process.GetProcessById(app.Pid))
            server.Kill();
        await watcher.WaitForExitAsync(TestContext.Current.CancellationToken);

        Assert.Matches("exited", await watcher.StandardOutput.ReadToEndAsync(TestContext.Current.CancellationToken));
        Assert.Equal(3, watcher.ExitCode);
    }

    [Theory]
    [InlineData("--pid 1 --duration 11m", "limit of 10m")]
    [InlineData("--pid 1 --diagnostic-port x", "exclude each other")]
    public async Task Bad_options_are_refused_before_anything_is_attached(string line, string message) =>
        (await Tsb.Run(["diagnose", .. line.Split(' ')])).AssertRefused(message);

    [Fact]
    public void The_docs_ask_dotnet_trace_for_the_events_that_are_read() =>
        Assert.Contains(
            $"--providers '{EventProviders.ForDotnetTrace}'",
            File.ReadAllText(Path.Combine(Peer.Repository, "docs", "attaching.md"))
        );

    internal static Task<Tsb> Diagnose(RunningApplication app, params string[] more) =>
        Tsb.RunInvented([
            "diagnose",
            app.Address,
            .. app.Login,
            "--pid",
            $"{app.Pid}",
            "--json",
            .. more.Contains("--samples") ? more : [.. more, "--samples", "1"],
        ]);

    internal static JsonNode AssertNamed(Tsb run, string id, string place)
    {
        var causes = JsonNode.Parse(run.Out.Length > 0 ? run.Out : throw new InvalidOperationException(run.Error))![
            "causes"
        ]!.AsArray();
        var named = causes.FirstOrDefault(cause =>
            (string?)cause!["id"] == id && System.Text.RegularExpressions.Regex.IsMatch($"{cause["where"]}", place)
        );
        Assert.True(
            named is not null,
            $"{id} at '{place}' is not among {string.Join("; ", causes.Select(cause => $"{cause!["id"]} {cause["ms"]} {cause["where"]}"))}"
        );
        return named;
    }
}

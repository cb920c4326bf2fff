using System.Text.Json.Nodes;
using TokenSigningBench.Commands;
using static TokenSigningBench.Tests.Diagnostics.Processes.InsideTests;

namespace TokenSigningBench.Tests.Diagnostics.Processes;

/// <summary>Real applications whose logins fail, hang or are slow only now and then.</summary>
public sealed class WorstDayTests : IDisposable
{
    private readonly TempFolder _temp = new();

    public void Dispose() => _temp.Dispose();

    [Fact]
    public async Task Every_second_login_fails_after_a_call_and_the_log_says_so_too()
    {
        await using var app = await Applications.StartAsync(
            Applications.OpenIddict,
            "--Faults=loyalty-fails",
            $"--Observers={Applications.Observers}",
            $"--Logs={_temp.Root}"
        );
        var watched = await Diagnose(app, "--samples", "3", "--fail-on", "login:20s");
        var logged = await Tsb.RunInvented("diagnose", _temp["serilog-text.log"], "--fail-on", "login:20s", "--json");

        foreach (var run in new[] { watched, logged })
        {
            Assert.Equal(0.5, (double)AssertNamed(run, "outgoing-call", "/loyalty")["affects"]!);
            Assert.Matches(
                "^2 of 4 logins failed with 500 in POST /connect/token.*, after .* a call to another service.*/loyalty",
                $"{JsonNode.Parse(run.Out)!["summary"]}"
            );
            Assert.DoesNotContain(
                JsonNode.Parse(run.Out)!["ruledOut"]!.AsArray(),
                part => (string?)part!["id"] == "outgoing-call"
            );
            Assert.Equal(1, run.Exit);
        }
    }

    [Fact]
    public async Task A_hang_is_placed_both_when_our_login_times_out_and_when_it_is_anothers()
    {
        await using var app = await Applications.StartAsync(Applications.OpenIddict, "--Faults", "hung-query");
        var ours = await Diagnose(app, "--timeout", "4s", "--keep-trace", _temp["hang.nettrace"]);

        // To another process, which cannot read our tags, they are other people's logins.
        var others = new Tsb(
            0,
            Peer.Run(
                WorkerCommand.Self()[0],
                [.. WorkerCommand.Self().Skip(1), "diagnose", _temp["hang.nettrace"], "--json"]
            ),
            ""
        );

        foreach (var run in new[] { ours, others })
        {
            Assert.Contains(
                "where it is still waiting",
                $"{AssertNamed(run, "slow-query", "INSERT INTO SignIns.*SignInJournal")["message"]}"
            );
        }
        Assert.Equal(2, (int)ours.Json["logins"]!["abandoned"]!);
        Assert.Equal(0, (int)others.Json["logins"]!["succeeded"]!);
    }

    [Fact]
    public async Task One_slow_login_in_eight_is_named_though_the_application_listens_to_kestrel()
    {
        await using var app = await Applications.StartAsync(
            Applications.OpenIddict,
            "--Faults",
            "prometheus,loyalty-one-in-eight",
            "--Iterations",
            "1000"
        );
        var run = await Diagnose(app, "--samples", "7", "--fail-on", "login:1900ms");

        Assert.Equal(
            (0.125, 1),
            ((double)AssertNamed(run, "outgoing-call", "/loyalty, from LoyaltyClient")["affects"]!, run.Exit)
        );
    }

    [Fact]
    public async Task Hundreds_of_threads_are_sampled_in_bursts_and_both_a_wait_and_computing_are_named()
    {
        await using var app = await Applications.StartAsync(
            Applications.OpenIddict,
            "--Faults",
            "thousand-threads,fraud-check,identity-iterations",
            "--Threads=200"
        );
        var run = await Diagnose(app, "--samples", "3", "--password-limit", "100ms");

        AssertNamed(run, "outgoing-call", "FraudClient");
        AssertNamed(run, "password-hash", "");
        Assert.Contains("sampled only a few times a second", run.Out);
        Assert.DoesNotContain(run.Json["ruledOut"]!.AsArray(), part => (string?)part!["id"] == "own-code");
    }

    [Fact]
    public async Task A_second_watcher_is_refused_a_stopped_one_reads_on_and_an_interrupted_one_answers()
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "Only Linux has the timer that undoes SIGSTOP.");
        await using var app = await Applications.StartAsync(Applications.OpenIddict, "--Faults", "fraud-check");
        using var watcher = Peer.Start(
            WorkerCommand.Self()[0],
            [.. WorkerCommand.Self().Skip(1), "diagnose", "--pid", $"{app.Pid}", "--duration", "5m"]
        );
        Assert.StartsWith("Watching", await watcher.StandardError.ReadLineAsync(TestContext.Current.CancellationToken));

        (await Tsb.Run("diagnose", "--pid", $"{app.Pid}")).AssertRefused("Another tsb is watching");
        Peer.Signal(watcher.Id, "STOP");
        Assert.Equal(0, (await Tsb.RunInvented(["diagnose", app.Address, .. app.Login, "--samples", "1"])).Exit);
        Peer.Signal(watcher.Id, "TERM");

        Assert.Contains(
            "FraudClient",
            await watcher
                .StandardOutput.ReadToEndAsync(TestContext.Current.CancellationToken)
                .WaitAsync(TimeSpan.FromMinutes(2), TestContext.Current.CancellationToken)
        );
        await watcher.WaitForExitAsync(TestContext.Current.CancellationToken);
        Assert.Equal(130, watcher.ExitCode);
    }
}

using static TokenSigningBench.Tests.Diagnostics.Processes.InsideTests;

namespace TokenSigningBench.Tests.Diagnostics.Processes;

/// <summary>Beside other tests the host is busy, which is a cause. So this runs alone.</summary>
[CollectionDefinition(DisableParallelization = true)]
[Collection(typeof(QuietHostTests))]
public sealed class QuietHostTests
{
    [Fact]
    public async Task A_server_is_healthy_until_it_is_frozen_or_other_processes_take_its_cores()
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "Only Linux says how long a thread waited for a core.");

        // A freeze that begins during a collection cannot be told from a long collection.
        await using var app = await Applications.StartUncollectedAsync(Applications.OpenIddict);
        await Diagnose(app, "--samples", "5");
        Assert.DoesNotContain(
            (await Diagnose(app, "--samples", "5")).Json["causes"]!.AsArray(),
            cause => (string?)cause!["id"] != "busy-host"
        );

        var loginsBefore = Logins(app);
        var watching = Diagnose(app, "--samples", "20");
        while (Logins(app) < loginsBefore + 3 && !watching.IsCompleted)
            await Task.Delay(20, TestContext.Current.CancellationToken);
        Peer.Run("sh", ["-c", $"kill -STOP {app.Pid}; sleep 2; kill -CONT {app.Pid}"]);
        var frozen = await watching;
        Assert.Contains("whole process stood still", $"{AssertNamed(frozen, "stalls", "^$")["message"]}");

        var hogs = Enumerable
            .Range(0, 3 * Environment.ProcessorCount)
            .Select(_ => Peer.Start("timeout", ["60", "sh", "-c", "while :; do :; done"]))
            .ToList();
        var busy = await Diagnose(app, "--samples", "2");
        hogs.ForEach(hog => hog.Kill(entireProcessTree: true));
        AssertNamed(busy, "busy-host", "^$");
        Assert.DoesNotContain(
            busy.Json["causes"]!.AsArray().Concat(frozen.Json["causes"]!.AsArray()),
            cause => (string?)cause!["id"] is "password-hash" or "own-code"
        );
    }

    private static long Logins(RunningApplication app) =>
        (long)app.Execute("SELECT COUNT(*) FROM OpenIddictTokens WHERE Status = 'redeemed'")!;
}

namespace TokenSigningBench.Tests.Diagnostics.Processes;

/// <summary>Five logins hung before anybody looked.</summary>
public sealed class LateAttachTests
{
    [Theory]
    [InlineData(
        "block",
        0,
        "--duration 3s",
        "5 threads are stuck.*waiting for a lock: StandingThreads.AtSemaphore",
        "unhealthy"
    )]
    [InlineData(
        "block",
        200,
        "--when-slower 1s --duration 4s",
        "5 threads are stuck.*StandingThreads.AtSemaphore",
        "unhealthy"
    )]
    [InlineData("await", 0, "--duration 3s", "5 clients have waited", "unknown")]
    public async Task They_are_counted_and_placed(
        string hang,
        int sleepers,
        string options,
        string summary,
        string health
    )
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "Only Linux tells which clients wait.");
        await using var app = await Applications.StartAsync(Applications.Identity, "--Breakable=true");
        using var http = new HttpClient();
        var token = TestContext.Current.CancellationToken;
        await http.PostAsync($"{app.Address}/stand/asleep/{sleepers}", null, token);
        await http.PostAsync($"{app.Address}/break/{hang}", null, token);
        using var clients = new HttpClient();
        var logins = Enumerable
            .Range(0, 5)
            .Select(_ => clients.PostAsync($"{app.Address}/login", null, token))
            .ToList();

        // The pool adds a thread or two each second.
        await Task.Delay(TimeSpan.FromSeconds(hang == "block" ? 5 : 1), token);
        var found = (await Tsb.RunInvented(["diagnose", "--pid", $"{app.Pid}", .. options.Split(' '), "--json"])).Json;

        Assert.Matches(summary, $"{found["summary"]}");
        Assert.Equal(health, (string?)found["health"]);
        Assert.DoesNotContain(logins, login => login.IsCompleted);
    }
}

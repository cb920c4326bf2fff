using System.Net.Http.Json;
using System.Text.Json.Nodes;
using TokenSigningBench.Commands;

namespace TokenSigningBench.Tests.Diagnostics.Processes;

/// <summary>A server is healthy, and then a service that its logins call becomes slow.</summary>
public sealed class WhenSlowerTests : IAsyncLifetime
{
    private readonly TempFolder _temp = new();
    private readonly HttpClient _http = new();
    private RunningApplication _app = null!;
    private System.Diagnostics.Process? _watcher;

    private static CancellationToken Token => TestContext.Current.CancellationToken;

    public async ValueTask InitializeAsync()
    {
        _app = await Applications.StartAsync(
            Applications.Identity,
            "--Faults=points",
            "--Iterations=1000",
            "--ErrorPage=true"
        );
        _http.BaseAddress = new(_app.Address);
        await LogInAsync();
        _watcher = Peer.Start(
            WorkerCommand.Self()[0],
            [
                .. WorkerCommand.Self().Skip(1),
                "diagnose",
                "--pid",
                $"{_app.Pid}",
                "--when-slower",
                "2s",
                "--duration",
                "3m",
                "--json",
                "--out",
                _temp["wait.html"],
            ]
        );
        await HearAsync("Waiting up to");
        for (var turn = 0; turn < 6; turn++)
            await LogInAsync();
    }

    public async ValueTask DisposeAsync()
    {
        _watcher?.Kill();
        _watcher?.Dispose();
        await _app.DisposeAsync();
        _http.Dispose();
        _temp.Dispose();
    }

    [Fact]
    [Trait("Category", "Long")]
    public async Task A_burst_that_is_over_too_soon_is_caught_when_it_comes_back()
    {
        await DialAsync(2200);
        await LogInAsync();
        await DialAsync(0);
        await HearAsync("It passed before it could be explained");

        await DialAsync(2200);
        var answer = await AnswerAmidLoginsAsync();

        AssertNamed(answer);
        Assert.InRange((double)answer["waited"]!["beforeMs"]!, 0, 2000);
        Assert.Contains("Login time over the wait", File.ReadAllText(_temp["wait.html"]));
    }

    [Fact]
    public async Task A_hang_is_placed_though_no_login_ends()
    {
        await DialAsync(90_000);

        Assert.Contains("where it is still waiting", $"{AssertNamed(await AnswerAmidLoginsAsync())["message"]}");
    }

    [Fact]
    public async Task If_the_server_exits_it_says_so_and_gives_what_it_had()
    {
        await _app.StopAsync();

        var answer = JsonNode.Parse(await _watcher!.StandardOutput.ReadToEndAsync(Token))!;
        Assert.Contains("exited", $"{answer["summary"]}");
        Assert.Equal((6, "unknown"), ((int)answer["logins"]!["count"]!, (string?)answer["health"]));
    }

    [Fact]
    public async Task Quick_errors_that_the_application_handles_wake_it()
    {
        await DialAsync(-1);
        var answer = await AnswerAmidLoginsAsync();

        Assert.Equal(
            ("fails", "logged-error"),
            ((string?)answer["symptoms"]![0]!["kind"], (string?)answer["causes"]![0]!["id"])
        );
        Assert.Matches("failed with 500.*The store is closed.*PointsClient", $"{answer["summary"]}");
    }

    [Fact]
    public async Task A_frozen_process_wakes_it_though_no_request_is_seen_to_be_slow()
    {
        Assert.SkipWhen(OperatingSystem.IsWindows(), "Windows has no SIGSTOP.");
        Peer.Run("sh", ["-c", $"kill -STOP {_app.Pid}; sleep 4; kill -CONT {_app.Pid}"]);
        var answer = JsonNode.Parse(await _watcher!.StandardOutput.ReadToEndAsync(Token))!;

        Assert.Equal(("unhealthy", "stalls"), ((string?)answer["health"], (string?)answer["causes"]![0]!["id"]));
        Assert.StartsWith("The whole process stood still", $"{answer["summary"]}");
    }

    private static JsonNode AssertNamed(JsonNode answer) =>
        InsideTests.AssertNamed(new(0, $"{answer}", ""), "outgoing-call", "/loyalty, from PointsClient");

    private async Task<JsonNode> AnswerAmidLoginsAsync()
    {
        var answer = _watcher!.StandardOutput.ReadToEndAsync(Token);
        while (await Task.WhenAny(answer, Task.Delay(500, Token)) != answer)
            _ = LogInAsync();
        return JsonNode.Parse(await answer)!;
    }

    private async Task HearAsync(string words)
    {
        while (await _watcher!.StandardError.ReadLineAsync(Token) is var line && line?.Contains(words) != true)
            Assert.NotNull(line);
    }

    private async Task DialAsync(int ms) => (await _http.PostAsync($"dial/{ms}", null, Token)).Dispose();

    private async Task LogInAsync() =>
        (
            await _http.PostAsJsonAsync(
                "login",
                new { email = "alice@example.com", password = "alice-password" },
                Token
            )
        ).Dispose();
}

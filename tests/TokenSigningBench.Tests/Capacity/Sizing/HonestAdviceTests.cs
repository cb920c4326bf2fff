using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Http;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Capacity.Load;
using TokenSigningBench.Tests.Diagnostics.Files;

namespace TokenSigningBench.Tests.Capacity.Sizing;

/// <summary>Advice that would be silently hopeful is refused, or says what it lacks.</summary>
public sealed class HonestAdviceTests : IDisposable
{
    private readonly TempFolder _temp = new();

    [Theory]
    [InlineData(2, 64)]
    [InlineData(12, 21.4)]
    [InlineData(32, 8)]
    public async Task Keycloaks_hashes_hold_at_most_half_of_its_default_heap(int cores, double mostMiB)
    {
        var run = await Tsb.RunInvented(
            "calibrate",
            "--server",
            "keycloak",
            "--budget",
            "1s",
            "--cores",
            $"{cores}",
            "--json"
        );

        Assert.InRange((int)run.Json["recommended"]!["memoryKiB"]! / 1024.0, 7, mostMiB);
    }

    [Fact]
    public async Task Size_refuses_a_log()
    {
        var log = _temp.Write("app.log", LogTests.Console);

        (await Tsb.RunInvented("size", log, "--logins", "9/s")).AssertRefused("Give it to tsb diagnose");
    }

    [Fact]
    public void A_p95_of_two_requests_passes_no_gate()
    {
        var step = new LoadResult("login", 1, 2, 1, 50, 60, 60, Successes: 2, 0, 0, null, 0, null);

        Assert.Equal(GateVerdict.Inconclusive, LatencyGate.Judge(step, 500).Verdict);
    }

    [Fact]
    public async Task One_nodes_cpu_is_not_divided_by_two_nodes_logins()
    {
        await using var first = await Applications.StartAsync(Applications.Identity, "--Iterations=1000");
        await using var second = await Applications.StartAsync(Applications.Identity, "--Iterations=1000");
        using var http = new HttpClient(
            new SocketsHttpHandler { AllowAutoRedirect = false, ActivityHeadersPropagator = null }
        );
        var turn = 0;
        await using var balancer = await Servers.MockAsync(app =>
            app.Run(async context =>
            {
                using var request = new HttpRequestMessage(
                    HttpMethod.Get,
                    (turn++ % 2 == 0 ? first : second).Address + context.Request.Path
                );
                request.Headers.Add("traceparent", $"{context.Request.Headers.TraceParent}");
                context.Response.StatusCode = (int)(await http.SendAsync(request)).StatusCode;
            })
        );

        var run = await Tsb.Run(
            "size",
            $"{balancer.Urls.First()}/orders",
            "--logins",
            "9/s",
            "--pid",
            $"{first.Pid}",
            "--yes",
            "--user",
            "alice@example.com",
            "--user-password-file",
            _temp.Write("password", "alice-password")
        );

        run.AssertRefused("Only 12 of 24 requests reached the nodes that you named");
    }

    [Fact]
    public async Task A_server_that_refuses_two_logins_of_one_user_at_once_needs_more_accounts()
    {
        var underWay = new System.Collections.Concurrent.ConcurrentDictionary<string, bool>();
        await using var server = await Servers.MockAsync(app =>
            app.MapPost(
                "/login",
                async (HttpContext context) =>
                {
                    var user = (await context.Request.ReadFromJsonAsync<Dictionary<string, string>>())!["email"];
                    if (!underWay.TryAdd(user, true))
                        return Results.Unauthorized();
                    await Task.Delay(300);
                    underWay.TryRemove(user, out _);
                    return Results.Json(new { token = "made-up" });
                }
            )
        );
        string[] line =
        [
            "diagnose",
            $"{server.Urls.First()}/login",
            "--flow",
            "json",
            "--samples",
            "1",
            "--concurrency",
            "3",
            "--json",
            "--accounts",
        ];

        var enough = await Tsb.Run([.. line, _temp.Write("three.csv", "username,password\nann,a-1\nbob,b-2\ncyd,c-3")]);
        var tooFew = await Tsb.Run([.. line, _temp.Write("one.csv", "username,password\nann,a-1")]);

        Assert.Equal(0, (int)enough.Json["logins"]!["refused"]!);
        tooFew.AssertRefused("Give more accounts", exit: 3);
    }

    [Fact]
    public async Task A_huge_key_file_is_refused_unread()
    {
        var huge = _temp.Write("huge.pem", new byte[Limits.ItemBytes + 1]);

        (await Tsb.RunInvented("certs", "rotate", "--from", huge, "--server", "duende")).AssertRefused(
            "larger than 4 MiB, which is its limit"
        );
    }

    public void Dispose() => _temp.Dispose();
}

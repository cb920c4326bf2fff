using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Http;

namespace TokenSigningBench.Tests.Capacity.Sizing;

/// <summary>Saturating a real server takes every core for a minute, so tools/lab/prediction.js does that.</summary>
public sealed class SaturationTests : IDisposable
{
    private readonly TempFolder _temp = new();

    public void Dispose() => _temp.Dispose();

    [Fact]
    public async Task A_url_is_never_saturated_unasked_and_a_wrong_password_is_tried_once()
    {
        await using var app = await Applications.StartAsync(Applications.Identity, "--Iterations=1000");
        Task<Tsb> Size(string password, params string[] more) =>
            SizeAsync($"{app.Address}/orders", password, ["--pid", $"{app.Pid}", .. more]);

        (await Size("alice-password")).AssertRefused("needs confirmation or --yes");
        (await Size("wrong", "--yes")).AssertRefused("not tried again", exit: 3);
        (await Size("alice-password", "--signer-latency", "9ms")).AssertRefused("where the wait is measured");
        var hybrid = await Size(
            "alice-password",
            "--flow",
            "hybrid",
            "--client-id",
            "web",
            "--redirect-uri",
            "http://127.0.0.1/back"
        );
        hybrid.AssertRefused("--flow has no effect");
    }

    [Fact]
    [Trait("Category", "Long")]
    public async Task A_server_whose_logins_take_turns_is_sized_by_its_metrics_and_has_cpu_to_spare()
    {
        const int CpuMs = 4;
        var logins = 0;
        using var turns = new SemaphoreSlim(1);
        await using var server = await Servers.MockAsync(app =>
        {
            app.MapGet("/metrics", () => $"process_cpu_seconds_total {logins * CpuMs}e-3\n");
            app.MapPost(
                "/login",
                async () =>
                {
                    await turns.WaitAsync();
                    await Task.Delay(15);
                    logins++;
                    turns.Release();
                    return Results.Json(new { accessToken = "made-up" });
                }
            );
        });
        var address = server.Urls.First();

        var size = (
            await SizeAsync(
                $"{address}/login",
                "any",
                "--flow",
                "json",
                "--metrics",
                $"{address}/metrics",
                "--yes",
                "--p95",
                "1h",
                "--json"
            )
        ).Json;

        Assert.Equal(CpuMs, (double)size["measured"]!["cpuMs"]!, 1e-6);
        Assert.Equal(9.0 * CpuMs / 1000, (double)size["busyCores"]!, 1e-6);
        Assert.True((bool)size["measured"]!["hasCpuToSpare"]!);
    }

    private Task<Tsb> SizeAsync(string url, string password, params string[] more)
    {
        string[] user = ["--user", "alice@example.com", "--user-password-file", _temp.Write("password", password)];
        return Tsb.RunInvented(["size", url, "--logins", "9/s", .. user, .. more]);
    }
}

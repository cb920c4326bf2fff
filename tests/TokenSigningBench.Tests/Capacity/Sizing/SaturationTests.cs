using TokenSigningBench.Tests.Diagnostics.Processes;

namespace TokenSigningBench.Tests.Capacity.Sizing;

/// <summary>It takes all the cores, so it runs alone.</summary>
[Collection(typeof(QuietHostTests))]
public sealed class SaturationTests
{
    [Fact]
    public async Task A_url_is_never_saturated_unasked_and_a_wrong_password_is_tried_once()
    {
        await using var app = await Applications.StartAsync(Applications.Identity, "--Iterations=1000");
        using var temp = new TempFolder();
        string[] line =
        [
            "size",
            $"{app.Address}/orders",
            "--logins",
            "9/s",
            "--pid",
            $"{app.Pid}",
            "--user",
            "alice@example.com",
            "--user-password-file",
        ];

        (await Tsb.Run([.. line, temp.Write("right", "alice-password")])).AssertRefused("needs confirmation or --yes");
        (await Tsb.Run([.. line, temp.Write("wrong", "wrong"), "--yes"])).AssertRefused("not tried again", exit: 3);
        (await Tsb.Run([.. line, temp["right"], "--signer-latency", "9ms"])).AssertRefused(
            "where the wait is measured"
        );
        (
            await Tsb.Run([
                .. line,
                temp["right"],
                "--flow",
                "hybrid",
                "--client-id",
                "web",
                "--redirect-uri",
                "http://127.0.0.1/back",
            ])
        ).AssertRefused("--flow has no effect");
        var size = (await Tsb.Run([.. line, temp["right"], "--yes", "--p95", "1h", "--json"])).Json;

        Assert.Equal(9 * (double)size["measured"]!["cpuMs"]! / 1000, (double)size["busyCores"]!, 1e-9);
    }
}

namespace TokenSigningBench.Tests.Commands;

/// <summary>What the gates of <c>diagnose</c> and <c>report</c> make of a day of a server's log.</summary>
public sealed class VerdictCommandTests : IDisposable
{
    private readonly TempFolder _temp = new();

    public void Dispose() => _temp.Dispose();

    [Fact]
    public async Task An_input_that_cannot_be_read_keeps_the_gate_from_passing()
    {
        string[] gate = ["diagnose", Day("monday", 302, 90), "--fail-on", "login:1s"];

        Assert.Equal(0, (await Tsb.RunInvented(gate)).Exit);
        (await Tsb.RunInvented([.. gate, _temp["tuesday.log"]])).AssertRefused(
            "tuesday.log could not be read",
            exit: 3
        );
    }

    [Fact]
    public async Task An_outage_after_a_slow_day_is_no_speed_up()
    {
        var run = await Tsb.Run(
            "report",
            await SaveAsync("slow", 302, 1500),
            await SaveAsync("outage", 500, 3),
            "--fail-on",
            "slower:10%"
        );

        Assert.StartsWith("There is a new fault. 20 of 20 logins now fail", run.Text);
        Assert.DoesNotContain("faster", run.Text);
        Assert.Equal(1, run.Exit);
    }

    [Fact]
    public async Task A_diagnosis_that_the_last_release_saved_opens_and_compares()
    {
        var old = Path.Combine(
            Peer.Repository,
            "tests",
            "TokenSigningBench.Tests",
            "Commands",
            "diagnosis-0b98407.json"
        );

        var better = await Tsb.Run("report", old, await SaveAsync("quick", 302, 90), "--fail-on", "slower:10%");
        var worse = await Tsb.Run("report", old, await SaveAsync("outage", 500, 3), "--fail-on", "slower:10%");

        Assert.StartsWith("Diagnosis Your login takes 1.51 s", (await Tsb.Run("report", old)).Text);
        Assert.StartsWith("It is fixed. Logins got faster by 1.41 s", better.Text);
        Assert.Equal((0, 1), (better.Exit, worse.Exit));
    }

    private async Task<string> SaveAsync(string name, int status, int ms) =>
        _temp.Write($"{name}.json", (await Tsb.RunInvented("diagnose", Day(name, status, ms), "--json")).Out);

    private string Day(string name, int status, int ms) =>
        _temp.Write(
            $"{name}.log",
            string.Concat(
                from minute in Enumerable.Range(10, 20)
                select $"2026-03-02 08:{minute}:00.000 +00:00 [INF] HTTP POST /Account/Login responded {status} in {ms + minute - 10}.0000 ms\n"
            )
        );
}

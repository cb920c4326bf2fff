using TokenSigningBench.Benchmarks;
using TokenSigningBench.Benchmarks.Suites;
using TokenSigningBench.Core.Reports;
using TokenSigningBench.Core.Sizing;

namespace TokenSigningBench.Tests.Sizing;

public sealed class SizingTests
{
    [Theory]
    [InlineData(1, 0.3, false)]
    [InlineData(1, 0.7, false)]
    [InlineData(2, 0.9, false)]
    [InlineData(8, 0.7, false)]
    [InlineData(32, 0.95, false)]
    [InlineData(1, 0.7, true)]
    [InlineData(4, 0.85, true)]
    public void The_p95_agrees_with_a_simulated_queue(int cores, double utilisation, bool mixed)
    {
        var rate = 10 * cores * utilisation;
        Traffic[] traffic = mixed ? [new(0.8 * rate, 100), new(4 * rate, 5)] : [new(rate, 100)];

        // Poisson arrivals, each taking the core that is free first.
        var (random, freeAt, now, total) = (new Random(1), new double[cores], 0.0, traffic.Sum(kind => kind.PerSecond));
        var waits = Enumerable.Range(0, 600_000).Select(_ =>
        {
            now -= 1000 * Math.Log(1 - random.NextDouble()) / total;
            var core = Array.IndexOf(freeAt, freeAt.Min());
            var wait = Math.Max(0, freeAt[core] - now);
            freeAt[core] = now + wait + (random.NextDouble() * total < traffic[0].PerSecond ? traffic[0] : traffic[^1]).CpuMs;
            return wait;
        }).Order().ToList();

        Assert.InRange((100 + new QueueModel(traffic, cores).P95WaitMs) / (100 + waits[570_000]), 0.9, 1.1);
    }

    [Theory]
    [InlineData("--logins 200/s", 21, 20.0 / 21)]
    [InlineData("--users 180000 --window 15m --p95 150ms", 23, 20.0 / 23)]
    [InlineData("--logins 200/s --headroom 50%", 31, 30.0 / 31)]
    [InlineData("--logins 200/s --nodes 3", 33, 10.0 / 11)]
    [InlineData("--logins 200/s --refreshes 1000/s --refresh-cpu 5ms", 26, 25.0 / 26)]
    public async Task Supplied_costs_give_the_fewest_cores_that_hold_the_target(string line, int cores, double utilisation)
    {
        var size = (await Size($"{line} --login-cpu 100ms")).Json;

        Assert.Equal(cores, (int)size["cores"]!);
        Assert.Equal(utilisation, (double)size["utilisation"]!, 1e-9);
        Assert.InRange((double)size["p95Ms"]!, 100, 500);
    }

    [Theory]
    [InlineData("--p95 50ms", "Cores cannot shorten one request")]
    [InlineData("--signer-latency 300ms", "takes 700 ms with no queue")]
    [InlineData("--signer-quota 300/s", "limits you to 150 login requests")]
    public async Task What_cores_cannot_mend_is_explained_and_not_sized(string line, string obstacle)
    {
        var size = (await Size($"--logins 200/s --login-cpu 100ms {line}")).Json;

        Assert.Null(size["cores"]);
        Assert.Contains(obstacle, (string?)size["obstacle"]);
    }

    [Fact]
    public async Task A_saved_run_supplies_the_key_the_hash_and_the_client_secret()
    {
        using var temp = new TempFolder();
        temp.Write("run.json", Json.Write(Invented.Run(Plan.Create([DefaultSuite.Suite], new(), []), Invented.TypicalMs)));

        var size = (await Tsb.Run("size", "--logins", "10/s", "--server", "openiddict", "--key", "rsa-4096", "--login-overhead", "5ms", "--from", temp.Root, "--json")).Json;

        // The hash, three signatures, one decryption with RSA-2048, 10,000 iterations for the secret, and the overhead.
        Assert.Equal(60 + (3 * 4) + 0.5 + 3 + 5, (double)size["requests"]![0]!["cpuMs"]!, 1e-6);
        Assert.Contains(size["savings"]!.AsArray(), saving => (string?)saving!["change"] == "Sign with RSA-2048");
    }

    [Theory]
    [InlineData("--p95 1s", "no peak to size")]
    [InlineData("--users 5000", "--window")]
    [InlineData("--logins 200", "one of the units /s")]
    public async Task An_incomplete_peak_is_refused(string line, string message) => (await Size(line)).AssertRefused(message);

    [Theory]
    [InlineData("login", 0)]
    [InlineData("refresh", 4)]
    [InlineData("client-credentials", 1)]
    [InlineData("introspect", 1)]
    [InlineData("userinfo", 1)]
    public void The_default_overheads_are_the_labs(string kind, int keyOperations)
    {
        var lab = System.Text.Json.Nodes.JsonNode.Parse(File.ReadAllText(Path.Combine(Peer.Repository, "results", "reference", "lab.json")))!;
        var scenario = lab["scenarios"]!["1-iteration"]!;
        var measured = kind == "login"
            ? (double)lab["fit"]!["overheadMs"]!
            : (double)scenario["rates"]![kind]!["cpuMsPerRequest"]! - (keyOperations * (double)scenario["saturation"]!["cryptoMs"]! / 4);

        Assert.Equal(measured, Overheads.Of(Core.Inputs.ServerKind.Openiddict, kind).Ms, 0.05);
    }

    private static Task<Tsb> Size(string line) => Tsb.Run(["size", "--json", .. line.Split(' ')]);
}

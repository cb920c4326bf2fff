using TokenSigningBench.Benchmarks;
using TokenSigningBench.Benchmarks.Suites;
using TokenSigningBench.Core.Servers;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Tests.Sizing;

public sealed class SizingTests
{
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

    [Fact]
    public async Task A_server_that_interleaves_requests_may_need_more_cores()
    {
        var size = (await Size("--logins 7/s --login-cpu 100ms --p95 600ms")).Json;

        Assert.Equal((1, 2), ((int)size["cores"]!, (int)size["sharedCores"]!));
        Assert.InRange((double)size["p95Ms"]!, 490, 540);
        Assert.InRange((double)size["sharedP95Ms"]!, 830, 900);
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

        var size = (
            await Tsb.Run(
                "size",
                "--logins",
                "10/s",
                "--server",
                "openiddict",
                "--key",
                "rsa-4096",
                "--login-overhead",
                "5ms",
                "--from",
                temp.Root,
                "--json"
            )
        ).Json;

        // The hash, three signatures, one decryption with RSA-2048, 10,000 iterations for the secret, and the overhead.
        Assert.Equal(60 + (3 * 4) + 0.5 + 3 + 5, (double)size["requests"]![0]!["cpuMs"]!, 1e-6);
        Assert.Contains(size["savings"]!.AsArray(), saving => (string?)saving!["change"] == "Sign with RSA-2048");
    }

    [Theory]
    [InlineData(30, true)]
    [InlineData(3000, false)]
    public async Task A_short_load_run_supplies_its_cost_with_a_warning(int successes, bool warns)
    {
        using var temp = new TempFolder();
        var step = Invented.Measurement("load/login/5", 50, new()) with
        {
            Load = new("login", 5, successes / 5.0, 5, 50, 60, 70, successes, 0, 0, 40, 0.1, null),
        };
        temp.Write(
            "run.json",
            Json.Write(
                Invented.Run(Plan.Create([DefaultSuite.Suite], new(), []), Invented.TypicalMs) with
                {
                    Measurements = [step],
                    Suites = [],
                }
            )
        );

        var size = await Tsb.Run("size", "--logins", "100/s", "--from", temp.Root, "--json");

        Assert.Equal(4, (double)size.Json["busyCores"]!, 1e-9);
        Assert.Equal(warns, size.Error.Contains("from only 30 login requests"));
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
        var lab = System.Text.Json.Nodes.JsonNode.Parse(
            File.ReadAllText(Path.Combine(Peer.Repository, "results", "reference", "lab.json"))
        )!;
        var keyMs = lab["fit"]!["timings"]!["1 × RSA-2048"]!.AsArray().Average(ms => (double)ms!);
        var measured =
            kind == "login"
                ? (double)lab["fit"]!["overheadMs"]!
                : (double)lab["scenarios"]!["1-iteration"]!["rates"]![kind]!["cpuMsPerRequest"]! - (keyOperations * keyMs);

        Assert.Equal(measured, Overheads.Reference.Ms(kind), 0.05);
    }

    private static Task<Tsb> Size(string line) => Tsb.Run(["size", "--json", .. line.Split(' ')]);
}

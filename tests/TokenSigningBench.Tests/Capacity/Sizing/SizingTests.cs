using System.Text.Json.Nodes;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Benchmarks;
using TokenSigningBench.Benchmarks.Suites;
using TokenSigningBench.Capacity.Sizing;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Servers;

namespace TokenSigningBench.Tests.Capacity.Sizing;

public sealed class SizingTests
{
    [Fact]
    public async Task There_is_one_answer_and_an_estimate_is_the_safe_end_of_its_range()
    {
        var size = (
            await Tsb.RunInvented(
                "size",
                "--json",
                "--logins",
                "200/s",
                "--hash",
                "pbkdf2-sha512:600000",
                "--p95",
                "2s"
            )
        ).Json;

        Assert.All(
            ["cores", "coresPerNode", "utilisation", "p95Ms", "runawayPerSecond", "sharedCores", "sharedP95Ms"],
            name => Assert.Null(size[name])
        );
        Assert.True((int)size["recommendedCores"]! > (int)size["lowEstimateCores"]!);
        Assert.Contains(
            size["savings"]!.AsArray(),
            saving => $"{saving!["change"]}".Contains("OWASP's minimum, PBKDF2")
        );
    }

    [Theory]
    [InlineData(900, false, "895 ms is waiting and not computing.*run tsb diagnose")]
    [InlineData(5, true, "levelled off at 30.0 logins a second with CPU to spare.*--concurrency")]
    public void A_measured_wait_or_ceiling_is_an_obstacle(double waitMs, bool hasCpuToSpare, string obstacle)
    {
        var request = new SizingRequest([new("login", 100, null)], new(P95Ms: 800), Setup.Of([]), new(), [], null, null)
        {
            Measured = new(CpuMs: 20, waitMs, PerSecond: 30, AtOnce: 8, BusyCores: 0.6, hasCpuToSpare, Logins: 500),
        };

        Assert.Matches(
            obstacle,
            Sizer.Size(request, new InventedSampler(), TestContext.Current.CancellationToken).Obstacle
        );
    }

    [Fact]
    public void The_queue_runs_away_no_later_than_the_measured_ceiling()
    {
        var request = new SizingRequest([new("login", 5, null)], new(P95Ms: 800), Setup.Of([]), new(), [], null, null)
        {
            Measured = new(
                CpuMs: 5,
                WaitMs: 95,
                PerSecond: 10,
                AtOnce: 4,
                BusyCores: 0.05,
                HasCpuToSpare: true,
                Logins: 500
            ),
        };

        Assert.Equal(
            10,
            Sizer
                .Size(request, new InventedSampler(), TestContext.Current.CancellationToken)
                .RecommendedRunawayPerSecond
        );
    }

    [Theory]
    [InlineData("--p95 50ms", "Cores cannot shorten one request")]
    [InlineData("--signer-latency 300ms", "takes 700 ms with no queue")]
    [InlineData("--signer-quota 300/s", "limits you to 150 login requests")]
    public async Task What_cores_cannot_mend_is_explained_and_not_sized(string line, string obstacle)
    {
        var size = (await Size($"--logins 200/s --login-cpu 100ms {line}")).Json;

        Assert.Null(size["recommendedCores"]);
        Assert.Contains(obstacle, (string?)size["obstacle"]);
    }

    [Fact]
    public async Task A_saved_run_supplies_the_key_the_hash_and_the_client_secret()
    {
        using var temp = new TempFolder();
        temp.Write(
            "run.json",
            Json.Write(Invented.Run(Plan.Create([DefaultSuite.Suite], new(), []), Invented.TypicalMs))
        );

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
        Assert.Contains(size["savings"]!.AsArray(), saving => (string?)saving!["change"] == "Sign with RSA-3072");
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
    [InlineData("--logins 9/s --utilisation 0%", "from 5% to 100%")]
    [InlineData("--logins 9/s --server keycloak --hasher fast", "Keycloak cannot use")]
    [InlineData("--logins 200", "one of the units /s")]
    public async Task An_incomplete_or_impossible_request_is_refused(string line, string message) =>
        (await Size(line)).AssertRefused(message);

    [Theory]
    [InlineData("--logins 200/s", 29)]
    [InlineData("--logins 70/s", 10)]
    [InlineData("--logins 200/s --utilisation 50%", 40)]
    [InlineData("--logins 200/s --nodes 3", 45)]
    [InlineData("--logins 200/s --headroom 50%", 43)]
    [InlineData("--logins 7/s --p95 600ms", 2)]
    public async Task The_recommended_cores_hold_both_the_utilisation_and_the_interleaved_p95(string line, int cores) =>
        Assert.Equal(cores, (int)(await Size($"{line} --login-cpu 100ms")).Json["recommendedCores"]!);

    [Fact]
    public void A_cost_that_varies_needs_more_cores_and_may_rule_out_the_target()
    {
        static CoreCount Count(double variation) =>
            CoreCount.For([new("login", 10, 2, [new("hash", 100, "") { Variation = variation }])], new(P95Ms: 170));

        Assert.True(Count(0.35).Recommended?.Cores > Count(0).Recommended?.Cores);
        Assert.Null(Count(1).Recommended);
        Assert.Contains("varies so much", Count(1).Obstacle);
    }

    [Theory]
    [InlineData(null, 0, "--pid ID or --metrics URL")]
    [InlineData(40.0, 3, "had errors")]
    public async Task A_load_run_with_no_usable_cpu_time_is_refused(double? cpuMs, int errors, string message)
    {
        using var temp = new TempFolder();
        var step = Invented.Measurement("load/login/5", 50, new()) with
        {
            Load = new("login", 5, 20, 5, 50, 60, 70, 100, errors, 0, cpuMs, 0.1, null),
        };
        var run = Invented.Run(Plan.Create([DefaultSuite.Suite], new(), []), Invented.TypicalMs) with
        {
            Measurements = [step],
            Suites = [],
        };
        temp.Write("run.json", Json.Write(run));

        (await Tsb.Run("size", "--logins", "100/s", "--from", temp.Root)).AssertRefused(message);
    }

    [Theory]
    [InlineData("pbkdf2-sha256:27500", 3.1, false)]
    [InlineData("pbkdf2-sha512:210000", 2.2, false)]
    [InlineData("pbkdf2-sha1:27500", SpeedStudy.PlausibleFactor, true)]
    public async Task Keycloak_is_never_sized_at_native_speed(string hash, double factor, bool isGuess)
    {
        var native = await Tsb.RunInvented("size", "--json", "--logins", "9/s", "--hash", hash);
        var keycloak = await Tsb.RunInvented(
            "size",
            "--json",
            "--logins",
            "9/s",
            "--hash",
            hash,
            "--server",
            "keycloak"
        );

        static JsonNode Hash(Tsb size) => size.Json["requests"]![0]!["parts"]![0]!;
        Assert.Equal(factor, (double)Hash(keycloak)["ms"]! / (double)Hash(native)["ms"]!, 1e-6);
        Assert.Equal(isGuess, ((string)Hash(keycloak)["source"]!).Contains("a guess"));
        Assert.Equal(isGuess, keycloak.Error.Contains("a guess"));
    }

    [Fact]
    public async Task Keycloaks_safe_end_allows_for_Argon2s_slow_starts()
    {
        var hash = (await Tsb.RunInvented("size", "--json", "--logins", "9/s", "--server", "keycloak")).Json[
            "requests"
        ]![0]!["parts"]![0]!;

        Assert.True((double)hash["sustainedMs"]! >= 2.3 * (double)hash["ms"]!);
    }

    [Fact]
    public async Task P256_saves_nothing_where_tokens_are_mostly_checked()
    {
        var size = await Tsb.RunInvented("size", "--logins", "1/s", "--userinfo", "2000/s", "--server", "keycloak");

        Assert.DoesNotContain("Sign with P-256", size.Text);
        Assert.Contains(
            "Sign with P-256",
            (await Tsb.RunInvented("size", "--logins", "900/s", "--server", "keycloak")).Text
        );
    }

    [Fact]
    public async Task Keycloaks_hash_with_no_server_named_is_warned_of() =>
        Assert.Contains(
            "--server keycloak",
            (await Tsb.RunInvented("size", "--logins", "9/s", "--hash", "pbkdf2-sha256:27500")).Error
        );

    [Theory]
    [InlineData("login")]
    [InlineData("refresh")]
    [InlineData("client-credentials")]
    [InlineData("introspect")]
    [InlineData("userinfo")]
    public void The_default_overheads_are_those_measured_on_the_ordinary_application(string kind)
    {
        var measured = JsonNode.Parse(
            File.ReadAllText(Path.Combine(Peer.Repository, "results", "reference", "overhead.json"))
        )!;

        Assert.Equal((double)measured["requests"]![kind]!["overheadMs"]!, Overheads.Reference.Ms(kind));
    }

    private static Task<Tsb> Size(string line) => Tsb.Run(["size", "--json", .. line.Split(' ')]);
}

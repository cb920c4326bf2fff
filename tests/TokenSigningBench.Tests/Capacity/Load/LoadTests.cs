using System.Text;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Capacity.Load;
using TokenSigningBench.Client;

namespace TokenSigningBench.Tests.Capacity.Load;

public sealed class LoadTests : IDisposable
{
    private readonly TempFolder _temp = new();

    public void Dispose() => _temp.Dispose();

    [Theory]
    [InlineData(0.8)]
    [InlineData(73)]
    [InlineData(2500)]
    public void The_search_ends_within_a_tenth_below_the_limit(double limit)
    {
        List<TriedRate> tried = [];
        for (double? rate = 10; rate is { } next; rate = RateSearch.Next(tried))
            tried.Add(new(next, next <= limit));

        Assert.InRange(tried.Where(step => step.Held).Max(step => step.Rate), limit / 1.1, limit);
    }

    // A Poisson count's variance equals its mean. Even starts have none.
    [Theory]
    [InlineData("4", 10)]
    [InlineData("40", 1)]
    public void Arrivals_vary_as_poisson_ones_do(string perSecond, int mostSeconds)
    {
        var arrivals = System.Text.Json.Nodes.JsonNode.Parse(
            Peer.Run("node", [Peer.NodeScript("arrivals.js"), perSecond, $"{mostSeconds}000"])
        )!;

        Assert.InRange((double)arrivals["dispersion"]!, 0.75, 1.15);
        Assert.InRange((double)arrivals["longest"]!, 0, mostSeconds);
    }

    [Theory]
    [InlineData(99, 0, 0.3, false)]
    [InlineData(50, 0, 0.3, true)]
    [InlineData(97, 60, 0.3, true)]
    [InlineData(50, 900, 0.95, false)]
    public void Falling_behind_is_the_servers_fault_unless_the_generator_was_saturated(
        double throughput,
        int dropped,
        double generator,
        bool overloaded
    ) =>
        Assert.Equal(
            overloaded,
            new LoadResult("login", 100, 20, throughput, 1, 1, 1, 1000, 0, dropped, 10, generator, null).Overloaded
        );

    [Theory]
    [InlineData("ann,\"p,ä\"\nbo,two\n")]
    [InlineData("Test users;;\r\n;;\r\nId;Password;User Name\r\n1;p,ä;ann\r\n2;two;bo\r\n")]
    public void A_user_table_reads_alike_however_it_was_saved(string text) =>
        Assert.All(
            new[] { Encoding.UTF8, Encoding.Unicode },
            encoding =>
                Assert.Equal(
                    [new("ann", "p,ä", null), new RealmUser("bo", "two", null)],
                    AccountFile
                        .Read(
                            _temp.Write("users", [.. encoding.Preamble, .. encoding.GetBytes(text)]),
                            TestContext.Current.CancellationToken
                        )
                        .Users
                )
        );

    [Theory]
    [InlineData("shop-realm.json", "shop-realm.json", "shop")]
    [InlineData("import/", "import/tsb-realm.json", "tsb")]
    public async Task A_realm_and_its_file_are_named_as_keycloak_imports_them(string given, string written, string name)
    {
        Assert.Equal(0, (await Tsb.Run("load", "--make-realm", _temp[given], "--users", "1")).Exit);

        var realm = System.Text.Json.Nodes.JsonNode.Parse(File.ReadAllText(_temp[written]))!;
        Assert.Equal(name, (string?)realm["realm"]);
        Assert.Equal($"default-roles-{name}", (string?)realm["users"]![0]!["realmRoles"]![0]);
    }

    [Fact]
    public async Task A_server_beyond_loopback_is_not_touched_without_consent()
    {
        Assert.Equal(0, (await Tsb.Run("load", "--make-realm", _temp["realm.json"], "--users", "2")).Exit);
        (await Tsb.Run("load", "--make-realm", _temp["realm.json"])).AssertRefused("--force");

        // Only a name that we allowed is beyond loopback, so nothing could leave this machine even if the guard failed.
        await using var server = await Servers.StartAsync();
        using var http = new TimedHttpClient();
        (
            await Tsb.Run(
                "load",
                $"{server.Address}",
                "--allow-origin",
                "https://login.invalid",
                "--realm",
                _temp["realm.json"]
            )
        ).AssertRefused("--yes");
        Assert.DoesNotContain(
            "tsb_requests_total{",
            (await http.SendAsync(new(server.Address, "metrics"), TestContext.Current.CancellationToken)).Body
        );
    }
}

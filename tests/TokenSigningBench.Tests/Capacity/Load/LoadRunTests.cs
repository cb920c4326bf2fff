using System.Collections.Concurrent;
using System.Security.Cryptography.X509Certificates;
using Microsoft.AspNetCore.Http;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Capacity.Load;
using TokenSigningBench.Client;
using TokenSigningBench.Tests.Client;

namespace TokenSigningBench.Tests.Capacity.Load;

/// <summary>What a load does first, and what it asks of the server, counted there.</summary>
public sealed class LoadRunTests : IDisposable
{
    private readonly TempFolder _temp = new();

    public void Dispose() => _temp.Dispose();

    // With 3 users the refusal comes in the check, and with 12 under load.
    [Theory]
    [InlineData(3)]
    [InlineData(12)]
    public async Task A_refused_user_is_tried_once_and_the_rest_carry_the_load(int users)
    {
        Peer.Find("k6");
        ConcurrentQueue<string> attempts = [];
        TaskCompletionSource wentRoundTwice = new();
        await using var server = new ScriptedProvider();
        server.Before[ScriptedProvider.Form] = async (context, visit) =>
        {
            var form = await context.Request.ReadFormAsync();
            attempts.Enqueue($"{form["username"]}");
            if (visit >= 2 * users || users == 3)
                wentRoundTwice.TrySetResult();
            if (form["password"] != "stale")
                return;

            // A slow refusal is the hard case, as the user's turn could come again before it.
            await Task.WhenAny(wentRoundTwice.Task, Task.Delay(3000));
            await Results.Content(server.Page, "text/html").ExecuteAsync(context);
        };

        var run = await LoadAsync(server, "--users", Table(users), "--rate", "40/s", "--vus", "4", "--json");

        Assert.Equal(0, (int)run.Json["measurements"]![0]!["load"]!["errors"]!);
        Assert.Single(attempts, user => user == "user3");
        Assert.Contains("refused 'user3'", run.Error);
        Assert.DoesNotContain(
            Directory.GetFiles(_temp["run"]),
            file => File.ReadAllText(file).Contains("right-password")
        );
    }

    [Theory]
    [InlineData(200, 60, 1, "Checking one login")]
    [InlineData(20, 60, 20, "Checking one login")]
    [InlineData(20, 0, 1, "Checked 1 of 20 users")]
    public async Task The_check_before_the_load_is_bounded_and_says_what_it_does(
        int users,
        int limitSeconds,
        int logins,
        string said
    )
    {
        var cancellation = TestContext.Current.CancellationToken;
        await using var server = new ScriptedProvider();
        await server.StartAsync();
        var address = new Uri(server.Address);
        var plan = new LoadPlan(
            "login",
            Servers.Login(address),
            [.. Enumerable.Range(1, users).Select(number => new RealmUser($"user{number}", "right-password", null))],
            [new("web", null, [RealmClient.LoopbackRedirect])]
        )
        {
            PerSecond = 10,
            DurationMs = 1000,
            WarmUpMs = 1000,
            Vus = 100,
        };
        List<(string Line, int Logins)> progress = [];
        var driver = new LoadDriver(
            plan,
            line => progress.Add((line, server.Visits(ScriptedProvider.Form))),
            cancellation
        )
        {
            CheckLimit = TimeSpan.FromSeconds(limitSeconds),
        };
        using var http = new TimedHttpClient();

        await driver.CheckAsync(http, await Provider.DiscoverAsync(http, address, cancellation));

        Assert.Equal(logins, server.Visits(ScriptedProvider.Form));
        Assert.Equal(0, progress[0].Logins);
        Assert.Contains(progress, note => note.Line.Contains(said));
    }

    [Fact]
    public async Task A_der_ca_is_trusted_and_a_broken_metrics_page_costs_only_the_cpu_time()
    {
        Peer.Find("k6");
        Assert.SkipUnless(OperatingSystem.IsLinux(), "k6 reads SSL_CERT_FILE only on Linux.");
        using var certificate = Servers.LoopbackCertificate();
        await using var server = new ScriptedProvider { Certificate = certificate };
        server.Before["/metrics"] = (context, _) =>
        {
            context.Abort();
            return Task.CompletedTask;
        };

        var run = await LoadAsync(
            server,
            "--users",
            Table(2),
            "--ca",
            _temp.Write("ca.der", certificate.Export(X509ContentType.Cert))
        );

        Assert.True(run.Exit == 0, run.Error);
        Assert.Contains("will not be measured", run.Error);
        Assert.Contains("login at 10/s", string.Join(' ', run.Out.Split('\n').Take(8)));
    }

    [Fact]
    public async Task Getting_tokens_for_the_load_shows_progress_and_the_answer_comes_first()
    {
        Peer.Find("k6");
        var realm = _temp["tsb-realm.json"];
        await Tsb.Run("load", "--make-realm", realm, "--users", "2", "--clients", "1");
        await using var server = await Servers.StartAsync(
            Servers.Cheap with
            {
                Population = new() { RealmPath = realm },
            }
        );

        var run = await Tsb.Run(["load", $"{server.Address}", "--realm", realm, "--scenario", "userinfo", .. Brief]);

        Assert.Contains("tokens that the load will use: 1 of 10", run.Error);
        Assert.Contains("userinfo at 10/s", string.Join(' ', run.Out.Split('\n').Take(3)));
    }

    private string[] Brief => ["--duration", "1s", "--warm-up", "500ms", "--out", _temp["run"]];

    private string Table(int users) =>
        _temp.Write(
            "users.csv",
            string.Join(
                '\n',
                Enumerable
                    .Range(1, users)
                    .Select(number => $"user{number},{(number == 3 ? "stale" : "right-password")}")
            )
        );

    private async Task<Tsb> LoadAsync(ScriptedProvider server, params string[] options)
    {
        await server.StartAsync();
        return await Tsb.Run([
            "load",
            server.Address,
            .. server.Client,
            "--redirect-uri",
            RealmClient.LoopbackRedirect,
            .. Brief,
            .. options,
        ]);
    }
}

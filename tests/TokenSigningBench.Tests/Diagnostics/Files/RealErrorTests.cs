using System.Net;
using System.Net.Http.Json;
using System.Net.Sockets;
using System.Text.Json.Nodes;
using TokenSigningBench.Tests.Diagnostics.Processes;

namespace TokenSigningBench.Tests.Diagnostics.Files;

/// <summary>Exceptions as the real drivers throw them, and access logs as nginx writes them.</summary>
public sealed class RealErrorTests : IDisposable
{
    private readonly TempFolder _temp = new();

    public void Dispose() => _temp.Dispose();

    [Theory]
    [InlineData("redis", "127.0.0.1:PORT", "outgoing-call", "Redis, from BasketCache.RunAsync")]
    [InlineData("mail", "127.0.0.1:PORT", "outgoing-call", "a mail server, from WelcomeMail.SendAsync")]
    [InlineData("mysql-query", "Server=127.0.0.1;Port=PORT", "network", "the database, from LegacyOrders.RunAsync")]
    [InlineData(
        "sql-server",
        "Server=127.0.0.1,PORT;User=a;Password=b;Connect Timeout=1",
        "network",
        "the database, from Warehouse.RunAsync"
    )]
    public async Task A_service_that_is_down_is_named_from_its_drivers_exception(
        string fault,
        string remote,
        string id,
        string place
    )
    {
        var app = await Applications.StartAsync(
            Applications.Identity,
            $"--Faults={fault}",
            $"--Remote={remote.Replace("PORT", $"{Peer.FreePort()}")}"
        );
        await using (app)
        {
            using var http = new HttpClient();
            using var reply = await http.PostAsJsonAsync(
                $"{app.Address}/login",
                new { email = "alice@example.com", password = "alice-password" },
                TestContext.Current.CancellationToken
            );
            await app.StopAsync();
        }

        await AssertCauseAsync(await app.Log, id, place);
    }

    [Fact]
    public async Task Npgsql_and_HttpClient_are_named_from_their_exceptions_even_when_quoted()
    {
        using var silent = new TcpListener(IPAddress.Loopback, 0);
        silent.Start();
        using var http = new HttpClient { Timeout = TimeSpan.FromMilliseconds(300) };
        await using var database = new Npgsql.NpgsqlConnection($"Host=127.0.0.1;Port={Peer.FreePort()}");

        var timedOut = await Record.ExceptionAsync(() =>
            http.GetAsync($"http://{silent.LocalEndpoint}", TestContext.Current.CancellationToken)
        );
        var refused = await Record.ExceptionAsync(() => database.OpenAsync(TestContext.Current.CancellationToken));

        await AssertCauseAsync($"{timedOut}", "outgoing-call", "");
        await AssertCauseAsync("> " + $"{refused}".ReplaceLineEndings("\n> "), "network", "the database");
    }

    [Fact]
    public async Task An_exception_that_we_do_not_know_is_counted_and_placed()
    {
        const string Thrown =
            "Shop.OutOfCheeseException: no cheese for alice\n   at System.Linq.Enumerable.First()\n   at Shop.Larder.Open(String who)\n";

        var run = await Tsb.RunInvented("diagnose", _temp.Write("error.txt", Thrown + Thrown));

        Assert.Contains("said this 2 times: \"Shop.OutOfCheeseException: no … for …\": Larder.Open (line 1)", run.Text);
        Assert.DoesNotContain("alice", run.Out);
    }

    [Theory]
    [InlineData(
        """'$remote_addr - $remote_user [$time_local] "$request" $status $body_bytes_sent "$http_referer" "$http_user_agent" $request_time'"""
    )]
    [InlineData(
        """'$remote_addr - $remote_user [$time_local] "$request" $status $body_bytes_sent rt=$request_time uct="$upstream_connect_time"'"""
    )]
    [InlineData(
        """escape=json '{"time":"$time_iso8601","request":"$request","status":$status,"request_time":$request_time}'"""
    )]
    public async Task An_access_log_of_nginx_shows_the_failed_logins(string format)
    {
        var port = Peer.FreePort();
        string[] temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
        var settings = $$"""
            daemon off; master_process off; pid {{_temp["pid"]}}; events {}
            http { {{string.Concat(temporary.Select(name => $"{name}_temp_path {_temp.Root};"))}}
              log_format timed {{format}}; access_log {{_temp["access.log"]}} timed;
              server { listen 127.0.0.1:{{port}}; if ($arg_fail) { return 502; } return 302 /; } }
            """;
        using (
            var nginx = new ChildProcess(
                Peer.Start("nginx", ["-e", "stderr", "-c", _temp.Write("nginx.conf", settings)])
            )
        )
        {
            using var http = new HttpClient(new HttpClientHandler { AllowAutoRedirect = false });
            while (!File.Exists(_temp["pid"]))
                await Task.Delay(20, TestContext.Current.CancellationToken);
            for (var turn = 0; turn < 10; turn++)
            {
                (
                    await http.PostAsync(
                        $"http://127.0.0.1:{port}/Account/Login?fail={turn % 2}",
                        null,
                        TestContext.Current.CancellationToken
                    )
                ).Dispose();
            }
        }

        Assert.StartsWith(
            "5 of 10 logins failed with 502",
            $"{(await Tsb.RunInvented("diagnose", _temp["access.log"], "--json")).Json["summary"]}"
        );
    }

    [Fact]
    public async Task Exports_past_four_mebibytes_are_read()
    {
        static string Span(int id) =>
            $$$"""{"traceId":"{{{id}}}","spanId":"1","kind":2,"startTimeUnixNano":"{{{id}}}000000000","endTimeUnixNano":"{{{id}}}900000000","attributes":[{"key":"http.method","value":{"stringValue":"POST"}},{"key":"url.path","value":{"stringValue":"/login"}}]}""";
        var spans =
            $$"""{"batches":[{"instrumentationLibrarySpans":[{"spans":[{{string.Join(',', Enumerable.Range(1, 25_000).Select(Span))}}]}]}]}""";
        var page = new string('x', 5 << 20);
        var har =
            $$$$"""{"log":{"version":"1.2","entries":[{"time":900,"request":{"method":"POST","url":"https://a/login"},"response":{"status":302,"content":{"text":"{{{{page}}}}"}}}]}}""";

        Assert.Equal(
            25_000,
            (int)
                (await Tsb.RunInvented("diagnose", _temp.Write("spans.json", spans), "--json")).Json["logins"]![
                    "count"
                ]!
        );
        Assert.Equal(
            1,
            (int)(await Tsb.RunInvented("diagnose", _temp.Write("large.har", har), "--json")).Json["logins"]!["count"]!
        );
    }

    private async Task AssertCauseAsync(string text, string id, string place)
    {
        var causes =
            (await Tsb.RunInvented("diagnose", _temp.Write("error.log", text), "--json")).Json["causes"] as JsonArray
            ?? [];
        Assert.True(
            causes.Any(cause =>
                (string?)cause!["id"] == id && $"{cause["where"]}".StartsWith(place, StringComparison.Ordinal)
            ),
            $"{causes}\n{text}"
        );
    }
}

using System.Net.Http.Json;
using System.Text.Json.Nodes;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Http;
using TokenSigningBench.Diagnostics.Counting;
using TokenSigningBench.Diagnostics.Model;
using TokenSigningBench.Diagnostics.Reading.DotNet;

namespace TokenSigningBench.Tests.Client;

/// <summary>Logins with no OpenID Connect, at an application made from the Identity template.</summary>
public sealed class PlainLoginTests(PlainLoginTests.Shop shop) : IClassFixture<PlainLoginTests.Shop>, IDisposable
{
    private readonly TempFolder _temp = new();

    public static TheoryData<string, string[]> Logins =>
        new()
        {
            { "/orders", [] },
            { "/Identity/Account/Login", [] },
            { "/members/enter", [] },
            { "/login", ["--flow", "json"] },
            { "/login?useCookies=true", ["--flow", "json"] },
        };

    public void Dispose() => _temp.Dispose();

    [Theory, MemberData(nameof(Logins))]
    public async Task The_right_password_logs_in_and_a_wrong_one_stops_everything(string path, string[] options)
    {
        var wrong = await Tsb.RunInvented(["diagnose", .. As(path, "wrong-password"), .. options]);
        var right = await Tsb.RunInvented(["diagnose", .. As(path), .. options, "--samples", "2", "--json"]);

        wrong.AssertRefused("The password was not tried again", exit: 3);
        Assert.Equal(3, (int)right.Json["logins"]!["succeeded"]!);
        Assert.DoesNotContain("alice", right.Out);
    }

    [Theory, InlineData("/orders", "form"), InlineData("/login", "json")]
    public async Task Load_drives_the_same_logins(string path, string flow)
    {
        Peer.Find("k6");
        string[] load =
        [
            "--flow",
            flow,
            "--rate",
            "5/s",
            "--duration",
            "2s",
            "--warm-up",
            "1s",
            "--vus",
            "10",
            "--pid",
            $"{shop.App.Pid}",
        ];
        var run = await Tsb.Run(["load", .. As(path), .. load, "--out", _temp["run"], "--json"]);

        var measured = run.Json["measurements"]![0]!["load"]!;
        Assert.Equal(0, (int)measured["errors"]!);
        Assert.True((double)measured["p95Ms"]! > 0);
    }

    [Theory]
    [InlineData("/login", "--flow", "json", "--user-field", "name", "The password was not tried again")]
    [InlineData("/nowhere", "--flow", "form", "--samples", "1", "with no login form")]
    public async Task What_does_not_log_in_is_an_error(
        string path,
        string a,
        string b,
        string c,
        string d,
        string message
    ) => (await Tsb.RunInvented(["diagnose", .. As(path), a, b, c, d])).AssertRefused(message, exit: 3);

    [Theory]
    [InlineData("""{"error":"Invalid credentials"}""", "AWSALB")]
    [InlineData("""{"success":false,"csrfToken":"x"}""", "session")]
    [InlineData("""{"mfaToken":"s3cret"}""", "XSRF-TOKEN")]
    public async Task A_refusal_with_status_200_and_a_cookie_is_a_refusal(string body, string cookie)
    {
        var posts = 0;
        var builder = WebApplication.CreateSlimBuilder([
            "--urls",
            "http://127.0.0.1:0",
            "--Logging:LogLevel:Default",
            "None",
        ]);
        await using var server = builder.Build();
        server.MapPost(
            "/login",
            (HttpResponse response) =>
            {
                response.Cookies.Append(cookie, $"{++posts}");
                return body;
            }
        );
        await server.StartAsync(TestContext.Current.CancellationToken);

        var run = await Tsb.RunInvented([
            "diagnose",
            $"{server.Urls.Single()}/login",
            .. As("")[1..],
            "--flow",
            "json",
        ]);

        run.AssertRefused("not tried again", exit: 3);
        Assert.Equal(1, posts);
        Assert.DoesNotContain("s3cret", run.Error);
    }

    [Theory]
    [InlineData("/users/alice/timeclock", "form")]
    [InlineData("/api", "json")]
    public async Task A_login_is_no_refusal_for_words_within_words_or_a_late_refresh(string path, string flow)
    {
        var builder = WebApplication.CreateSlimBuilder([
            "--urls",
            "http://127.0.0.1:0",
            "--Logging:LogLevel:Default",
            "None",
        ]);
        await using var server = builder.Build();
        static IResult Html(string body) => Results.Content(body, "text/html");
        server.MapGet(
            "/users/alice/timeclock",
            () => Html("<form method=post action=/in><input name=user><input name=pw type=password></form>")
        );
        server.MapPost(
            "/in",
            (HttpResponse response) =>
            {
                response.Cookies.Append("session", "1");
                return Results.Redirect("/blocks");
            }
        );
        server.MapGet("/blocks", () => Html("<meta http-equiv=refresh content='1800;url=/login'>Welcome"));
        server.MapPost("/api", () => """{"token":"abc","user":{"facebook":false}}""");
        await server.StartAsync(TestContext.Current.CancellationToken);

        var run = await Tsb.RunInvented([
            "diagnose",
            server.Urls.Single() + path,
            .. As("")[1..],
            "--flow",
            flow,
            "--samples",
            "1",
            "--json",
        ]);

        Assert.Equal(2, (int)run.Json["logins"]!["succeeded"]!);
        Assert.DoesNotContain("alice", run.Out);
    }

    [Fact]
    public async Task One_field_cannot_hold_both_the_user_and_the_password() =>
        (
            await Tsb.RunInvented(["diagnose", .. As("/login"), "--flow", "json", "--user-field", "password"])
        ).AssertRefused("the same field");

    [Fact]
    public async Task A_watch_knows_a_login_by_its_password_check_and_otherwise_lists_the_routes()
    {
        using var http = new HttpClient(new HttpClientHandler { AllowAutoRedirect = false })
        {
            BaseAddress = new(shop.App.Address),
        };
        using var form = new FormUrlEncodedContent([new("who", "alice@example.com"), new("phrase", "alice-password")]);

        var found = await WatchAsync(() => http.PostAsync("members/enter", form));
        var unfound = await WatchAsync(() => http.PostAsJsonAsync("refresh", new { refreshToken = "none" }));

        Assert.Equal(
            (3, 0),
            (
                found.Batches.Total(batch => batch is { HasSucceeded: true, Step.Kind: StepKind.Password }),
                found.OtherRequests
            )
        );
        Assert.Empty(unfound.Batches);
        Assert.Equal(
            ("POST /refresh", 3),
            unfound.OtherRoutes.Select(route => (route.Endpoint, route.Requests)).Single()
        );
    }

    [Fact]
    public async Task A_report_compares_two_diagnoses_of_a_log_with_its_own_login_path()
    {
        async Task<string> SaveAsync(string name, int queryMs)
        {
            var lines = Enumerable
                .Range(0, 12)
                .Select(minute =>
                    $"""
                        2026-03-02 08:{minute:00}:00.000 +00:00 [INF] Request starting HTTP/1.1 POST http://shop/members/enter - -
                        2026-03-02 08:{minute:00}:00.950 +00:00 [INF] Executed DbCommand ({queryMs}ms) [Parameters=[], CommandType='Text', CommandTimeout='30']
                        SELECT "u"."Id" FROM "Users" AS "u" WHERE "u"."NormalizedEmail" = 'ALICE@EXAMPLE.COM'
                        2026-03-02 08:{minute:00}:00.990 +00:00 [INF] Request finished HTTP/1.1 POST http://shop/members/enter - 302 0 - {queryMs
                            + 80
                            + minute}.0ms
                        """
                );
            var log = _temp.Write($"{name}.log", string.Join('\n', lines));
            return _temp.Write(
                $"{name}.json",
                (await Tsb.RunInvented("diagnose", log, "--login-path", "/members/enter", "--json")).Out
            );
        }

        var (before, after) = (await SaveAsync("before", 900), await SaveAsync("after", 2));

        Assert.StartsWith(
            "It is fixed. Logins got faster by 898 ms (91%)",
            (await Tsb.Run("report", before, after)).Text
        );
        Assert.StartsWith("Logins are no faster and no slower", (await Tsb.Run("report", after, after)).Text);
        Assert.Equal(1, (await Tsb.Run("report", after, before, "--fail-on", "slower:10%")).Exit);
        var change = (await Tsb.Run("report", before, after, "--json")).Json["changes"]!.AsArray().Single()!;
        Assert.Equal(
            ("slow-query", 900, 0),
            ((string?)change["id"], (double)change["beforeMs"]!, (double)change["afterMs"]!)
        );
        Assert.EndsWith("WHERE NormalizedEmail = …", $"{change["where"]}".Split(" (")[0]);

        var future = JsonNode.Parse(File.ReadAllText(after))!;
        future["formatVersion"] = 2;
        (await Tsb.Run("report", before, _temp.Write("future.json", $"{future}"))).AssertRefused("Update tsb");
    }

    private async Task<Evidence> WatchAsync(Func<Task<HttpResponseMessage>> send)
    {
        await using var target = ProcessTarget.ById(shop.App.Pid);
        using var watch = await ProcessWatch.StartAsync(
            target,
            new([]),
            new(new([])),
            null,
            TestContext.Current.CancellationToken
        );
        for (var turn = 0; turn < 3; turn++)
            (await send()).Dispose();
        return (await watch.StopAsync()).Evidence;
    }

    private string[] As(string path, string password = "alice-password") =>
        [
            shop.App.Address + path,
            "--user",
            "alice@example.com",
            "--user-password-file",
            _temp.Write(password, password),
        ];

    public sealed class Shop : IAsyncLifetime
    {
        public RunningApplication App { get; private set; } = null!;

        public async ValueTask InitializeAsync() =>
            App = await Applications.StartAsync(Applications.Identity, "--Iterations=20000");

        public ValueTask DisposeAsync() => App.DisposeAsync();
    }
}

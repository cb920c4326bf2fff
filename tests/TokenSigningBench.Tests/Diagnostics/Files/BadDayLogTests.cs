namespace TokenSigningBench.Tests.Diagnostics.Files;

/// <summary>Logs in which a mean would hide the fault.</summary>
public sealed class BadDayLogTests
{
    [Fact]
    public async Task One_bad_hour_in_a_week_is_named_with_its_day()
    {
        var starts = Enumerable.Range(0, 7 * 24 * 20).Select(number => Visit.Monday.AddMinutes(3 * number));
        var found = await Diagnosed.Of(
            Visit.Log(starts.SelectMany(start => Visit.Login(start, start is { Day: 4, Hour: 15 } ? 1500 : 5)))
        );

        Assert.StartsWith(
            "20 of 3,360 logins took 1.51 s in POST /connect/token from 15:00 to 16:00 on 4 March",
            $"{found.Json["summary"]}"
        );
        Assert.Equal(("slow-query", 1500), ((string?)found.First["id"], (double)found.First["ms"]!));
    }

    [Fact]
    public async Task Logins_that_follow_closely_each_keep_their_own_token_request()
    {
        var visits = Enumerable
            .Range(0, 8)
            .SelectMany(number => Visit.Login(Visit.Monday.AddMilliseconds(600 * number), 300 + number));
        var found = await Diagnosed.Of(Visit.Log(visits));

        Assert.Equal(("slow-query", null), ((string?)found.First["id"], found.First["affects"]));
        Assert.Equal(110 + 303.5, (double)found.Json["logins"]!["meanMs"]!);
    }

    [Fact]
    public async Task A_steady_cost_that_sometimes_passes_its_limit_is_no_stall()
    {
        var visits = Enumerable
            .Range(0, 30)
            .Select(number => new Visit(
                "POST",
                "/Account/Login",
                Visit.Monday.AddMinutes(number),
                number % 10 == 5 ? 550 : 450,
                302
            ));

        Assert.Empty((await Diagnosed.Of(Visit.Log(visits))).Json["causes"]!.AsArray());
    }

    [Fact]
    public async Task The_tail_of_a_slow_burst_is_a_queue()
    {
        Visit Login(DateTime start, double ms) => new("POST", "/Account/Login", start, ms, 302);
        var alone = Enumerable.Range(0, 8).Select(number => Login(Visit.Monday.AddSeconds(10 * number), 100));
        var burst = Enumerable
            .Range(0, 24)
            .Select(number => Login(Visit.Monday.AddMinutes(2).AddMilliseconds(number), 100 * (number + 1)));

        var found = await Diagnosed.Of(Visit.Log(alone.Concat(burst)));

        Assert.Contains("queueing", found.Json["causes"]!.AsArray().Select(cause => (string?)cause!["id"]));
    }

    [Fact]
    public async Task A_log_with_no_dates_gets_none()
    {
        var starts = Enumerable.Range(0, 80).Select(number => Visit.Monday.AddHours(22).AddMinutes(3 * number));
        var found = await Diagnosed.Of(
            Visit.Log(starts.SelectMany(start => Visit.Login(start, start.Hour == 1 ? 1500 : 5)), "HH:mm:ss.fff")
        );

        Assert.StartsWith(
            "20 of 80 logins took 1.51 s in POST /connect/token from 01:00 to 02:00, ",
            $"{found.Json["summary"]}"
        );
    }

    [Fact]
    public async Task A_proxys_log_beside_the_applications_shows_the_same_logins()
    {
        using var folder = new TempFolder();
        var visits = Enumerable
            .Range(0, 8)
            .SelectMany(number => Visit.Login(Visit.Monday.AddMinutes(number), queryMs: 900))
            .ToList();
        var access = visits.Select(visit =>
            $"time={visit.Start:O} method={visit.Method} path={visit.Path} status={visit.Status} duration_ms={visit.Ms}"
        );

        var run = await Tsb.RunInvented(
            "diagnose",
            folder.Write("access.log", string.Join('\n', access)),
            folder.Write("app.log", Visit.Log(visits)),
            "--json"
        );

        var cause = Assert.Single(run.Json["causes"]!.AsArray())!;
        Assert.Equal(
            ("slow-query", null, 8),
            ((string?)cause["id"], cause["affects"], (int)run.Json["logins"]!["count"]!)
        );
    }

    [Theory]
    [InlineData("\"status\":200,\"Duration\":2500")]
    [InlineData("\"status\":\"error\",\"duration_ms\":25")]
    public async Task A_time_with_no_unit_or_a_status_with_no_code_is_never_healthy(string fields)
    {
        var lines = Enumerable
            .Range(0, 9)
            .Select(minute =>
                $$"""{"time":"2026-03-02T08:0{{minute}}:00Z","method":"POST","path":"/login",{{fields}}}"""
            );

        Assert.Equal("unknown", (string?)(await Diagnosed.Of(string.Join('\n', lines))).Json["health"]);
    }

    // Envoy's default format: the status, flags, two sizes, the request's time and the upstream's.
    [Fact]
    public async Task Envoys_log_gives_its_times_and_failures()
    {
        var lines = Enumerable
            .Range(0, 8)
            .Select(minute =>
                $"[2026-03-02T08:0{minute}:00.310Z] \"POST /connect/token HTTP/2\" {(minute < 2 ? "504 UT" : "200 -")} 154 90 2260 2100 \"10.0.0.1\" \"curl\" \"-\" \"login\" \"10.0.2.1:80\""
            );
        var logins = (await Diagnosed.Of(string.Join('\n', lines))).Json["logins"]!;

        Assert.Equal((6, 2, 2260), ((int)logins["succeeded"]!, (int)logins["failed"]!, (double)logins["p50Ms"]!));
    }

    [Fact]
    public async Task A_loop_that_writes_its_values_into_its_statement_counts_whole()
    {
        var loop = Enumerable
            .Range(0, 500)
            .Select(id =>
                $"[INF] Executed DbCommand (2ms) [Parameters=[], CommandTimeout='30']\nSELECT 1 FROM Roles WHERE Id = {id}\n"
            );
        var found = await Diagnosed.Of(
            $"[INF] Request starting HTTP/1.1 POST https://h/login - -\n{string.Concat(loop)}[INF] Request finished HTTP/1.1 POST https://h/login - 302 0 - 1080.0ms"
        );

        Assert.Equal(("many-queries", 1000), ((string?)found.First["id"], (double)found.First["ms"]!));
    }

    [Fact]
    public async Task Services_quick_token_requests_do_not_dilute_a_logins()
    {
        var logins = Enumerable
            .Range(0, 6)
            .SelectMany(number => Visit.Login(Visit.Monday.AddSeconds(10 * number), queryMs: 900));
        var services = Enumerable
            .Range(0, 3000)
            .Select(number => new Visit("POST", "/connect/token", Visit.Monday.AddMilliseconds(20 * number), 10));
        var found = await Diagnosed.Of(Visit.Log(logins.Concat(services)));

        Assert.Equal(
            ("slow-query", 900, null),
            ((string?)found.First["id"], (double)found.First["ms"]!, found.First["affects"])
        );
        Assert.Equal(6, (int)found.Json["logins"]!["count"]!);
    }

    [Fact]
    public async Task Eight_tenants_have_one_login_and_are_not_named()
    {
        string[] tenants = ["/acme", "/globex", "/initech", "/hooli", "/en", "/de-CH", "/realms/staff", "/t/42"];
        var found = await Diagnosed.Of(
            Visit.Log(
                tenants.SelectMany((tenant, number) => Visit.Login(Visit.Monday.AddSeconds(number), tenant: tenant))
            )
        );

        Assert.Equal(("healthy", 110), ((string?)found.Json["health"], (double)found.Json["inside"]!["loginMs"]!));
        Assert.DoesNotMatch("acme|globex|staff", found.Everything);
    }

    [Fact]
    public async Task A_request_that_never_ends_waits_in_the_call_that_it_began()
    {
        var found = await Diagnosed.Of(
            """
            08:00:00.000 [INF] 0HN1234567890:00000001 Request starting HTTP/1.1 POST https://h/connect/token - - -
            08:00:00.010 [INF] 0HN1234567890:00000001 Start processing HTTP request GET https://risk.example/score
            08:01:00.000 [INF] Something else
            """
        );

        Assert.StartsWith(
            "The only login began in POST /connect/token at 08:00:00, and had no last line when the log ended",
            $"{found.Json["summary"]}"
        );
        Assert.Equal(["outgoing-call measured: risk.example/score (line 2)"], found.Causes);
    }

    [Fact]
    public async Task A_form_that_comes_back_is_a_wrong_password_and_no_failure()
    {
        var logins = Enumerable.Range(0, 6).SelectMany(number => Visit.Login(Visit.Monday.AddMinutes(number)));
        var found = await Diagnosed.Of(
            Visit.Log(logins.Append(new("POST", "/Account/Login", Visit.Monday.AddSeconds(30), 80)))
        );

        Assert.Equal(
            ("healthy", 6, 1),
            (
                (string?)found.Json["health"],
                (int)found.Json["logins"]!["succeeded"]!,
                (int)found.Json["logins"]!["refused"]!
            )
        );
    }
}

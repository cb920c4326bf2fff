namespace TokenSigningBench.Tests.Evidence;

/// <summary>Logs in which a mean would hide the fault.</summary>
public sealed class BadDayLogTests
{
    [Fact]
    public async Task One_bad_hour_in_a_week_is_named_with_its_day()
    {
        var starts = Enumerable.Range(0, 7 * 24 * 20).Select(number => Visit.Monday.AddMinutes(3 * number));
        var found = await Diagnosed.Of(Visit.Log(starts.SelectMany(start => Visit.Login(start, start is { Day: 4, Hour: 15 } ? 1500 : 5))));

        Assert.StartsWith("20 of 3,360 logins took 1.61 s from 15:00 to 16:00 on 4 March", $"{found.Json["summary"]}");
        Assert.Equal(("slow-query", 1500), ((string?)found.First["id"], (double)found.First["ms"]!));
    }

    [Fact]
    public async Task Services_quick_token_requests_do_not_dilute_a_logins()
    {
        var logins = Enumerable.Range(0, 6).SelectMany(number => Visit.Login(Visit.Monday.AddSeconds(10 * number), queryMs: 900));
        var services = Enumerable
            .Range(0, 3000)
            .Select(number => new Visit("POST", "/connect/token", Visit.Monday.AddMilliseconds(20 * number), 10));
        var found = await Diagnosed.Of(Visit.Log(logins.Concat(services)));

        Assert.Equal(("slow-query", 900, null), ((string?)found.First["id"], (double)found.First["ms"]!, found.First["affects"]));
        Assert.Equal((6, 1010), ((int)found.Json["logins"]!["count"]!, (double)found.Json["inside"]!["loginMs"]!));
    }

    [Fact]
    public async Task Eight_tenants_have_one_login_and_are_not_named()
    {
        string[] tenants = ["/acme", "/globex", "/initech", "/hooli", "/en", "/de-CH", "/realms/staff", "/t/42"];
        var found = await Diagnosed.Of(
            Visit.Log(tenants.SelectMany((tenant, number) => Visit.Login(Visit.Monday.AddSeconds(number), tenant: tenant)))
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

        Assert.StartsWith("The only login had still not ended, after 60.0 s", $"{found.Json["summary"]}");
        Assert.Equal(["outgoing-call measured: risk.example/score (line 2)"], found.Causes);
    }

    [Fact]
    public async Task A_form_that_comes_back_is_a_wrong_password_and_no_failure()
    {
        var logins = Enumerable.Range(0, 6).SelectMany(number => Visit.Login(Visit.Monday.AddMinutes(number)));
        var found = await Diagnosed.Of(Visit.Log(logins.Append(new("POST", "/Account/Login", Visit.Monday.AddSeconds(30), 80))));

        Assert.Equal(
            ("healthy", 6, 1),
            ((string?)found.Json["health"], (int)found.Json["logins"]!["succeeded"]!, (int)found.Json["logins"]!["refused"]!)
        );
    }
}

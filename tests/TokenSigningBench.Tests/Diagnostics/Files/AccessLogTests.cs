using TokenSigningBench.Diagnostics.Reading.Logs;

namespace TokenSigningBench.Tests.Diagnostics.Files;

public sealed class AccessLogTests
{
    public static TheoryData<string> Layouts => [.. AccessLayout.All.Select(layout => layout.Name)];

    [Theory]
    [MemberData(nameof(Layouts))]
    public async Task Each_layouts_sample_is_one_login_of_two_and_a_half_seconds(string name)
    {
        var layout = AccessLayout.All.Single(each => each.Name == name);

        var logins = (await Diagnosed.Of(layout.Sample)).Json["logins"]!;

        Assert.Equal((1, layout.Pattern == "COMMON" ? 0 : 2500), ((int)logins["succeeded"]!, (double)logins["maxMs"]!));
    }

    [Theory]
    [InlineData("/login", "40 45 50 55 60", 50, "healthy")]
    [InlineData("/login", "40000 45000 50000 55000 160000", 50, "healthy")]
    [InlineData("/login", "4000 4500 5000 5500 6000", 5, "unknown")]
    [InlineData("/realms/a/login-actions/authenticate", "4000 4500 5000 5500 6000", 5000, "unhealthy")]
    public async Task A_whole_number_is_in_the_unit_that_its_size_allows(
        string path,
        string times,
        double medianMs,
        string health
    )
    {
        var lines = times
            .Split(' ')
            .Select(
                (time, minute) =>
                    $"192.0.2.1 - - [02/Mar/2026:08:0{minute}:00 +0000] \"POST {path} HTTP/1.1\" 302 - {time}"
            );

        var found = (await Diagnosed.Of(string.Join('\n', lines))).Json;

        Assert.Equal((medianMs, health), ((double)found["logins"]!["p50Ms"]!, (string?)found["health"]));
    }

    [Theory]
    [InlineData(" ", "2500")]
    [InlineData("\t", "2.500")]
    public async Task W3Cs_time_is_in_milliseconds_only_where_it_is_whole(string separator, string time)
    {
        var log =
            $"#Fields: date time cs-method cs-uri-stem sc-status time-taken\n{string.Join(separator, "2026-03-02", "08:00:00", "POST", "/login", "302", time)}";

        Assert.Equal(2500, (double)(await Diagnosed.Of(log)).Json["logins"]!["maxMs"]!);
    }

    [Theory]
    [InlineData("LINE")]
    [InlineData("2026-03-02 08:00:00,100 INFO  [org.keycloak.http.access-log] (executor-thread-1) LINE")]
    [InlineData(
        """{"timestamp":"2026-03-02T08:00:00.1Z","loggerName":"org.keycloak.http.access-log","level":"INFO","message":"LINE"}"""
    )]
    [InlineData(
        """{"@timestamp":"2026-03-02T08:00:00.1Z","log.logger":"org.keycloak.http.access-log","log.level":"INFO","message":"LINE"}"""
    )]
    public async Task Keycloaks_is_read_inside_its_console_and_gets_Keycloaks_advice(string carrier)
    {
        string Log(string time)
        {
            var line =
                $"192.0.2.1 - - [02/Mar/2026:08:00:00 +0000] \"POST /realms/a/login-actions/authenticate HTTP/1.1\" 302 -{time}";
            return carrier.Replace("LINE", carrier[0] == '{' ? line.Replace("\"", "\\\"") : line);
        }

        Assert.Equal(40, (double)(await Diagnosed.Of(Log(" 40"))).Json["logins"]!["maxMs"]!);
        Assert.Contains("quarkus.http.record-request-start-time=true", (await Diagnosed.Of(Log(""))).Text);
    }

    [Fact]
    public async Task Caddys_json_has_seconds()
    {
        const string Line =
            """{"ts":1772438400.5,"logger":"http.log.access","msg":"handled request","request":{"method":"POST","uri":"/login"},"duration":2.5,"status":302}""";

        Assert.Equal(2500, (double)(await Diagnosed.Of(Line)).Json["logins"]!["maxMs"]!);
    }

    [Fact]
    public async Task Files_that_overlap_count_each_request_once()
    {
        using var folder = new TempFolder();
        var lines = Enumerable
            .Range(10, 40)
            .Select(minute => $"192.0.2.1 - - [02/Mar/2026:08:{minute}:00 +0000] \"POST /login HTTP/1.1\" 302 0 0.080")
            .ToList();

        var run = await Tsb.RunInvented(
            "diagnose",
            folder.Write("access.log.1", string.Join('\n', lines[..30])),
            folder.Write("access.log", string.Join('\n', lines[10..])),
            "--json"
        );

        Assert.Equal(40, (int)run.Json["logins"]!["count"]!);
    }
}

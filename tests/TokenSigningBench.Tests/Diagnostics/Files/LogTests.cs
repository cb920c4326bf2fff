using System.Globalization;
using System.IO.Compression;
using System.Text;
using System.Text.Json;

namespace TokenSigningBench.Tests.Diagnostics.Files;

public sealed class LogTests
{
    internal const string Console = """
        info: Microsoft.AspNetCore.Hosting.Diagnostics[1]
              Request starting HTTP/1.1 POST https://10.1.2.3/connect/token?user=mallory - application/x-www-form-urlencoded 120
        info: Microsoft.EntityFrameworkCore.Database.Command[20101]
              Executed DbCommand (1,200ms) [Parameters=[@name='mallory'], CommandType='Text', CommandTimeout='30']
              SELECT o."Id"
              FROM "Orders" AS o
              WHERE o."Mail" = 'mallory@example.com'
        info: Microsoft.AspNetCore.Hosting.Diagnostics[2]
              Request finished HTTP/1.1 POST https://10.1.2.3/connect/token?user=mallory - 200 - application/json 1250.5000ms

        """;

    private static readonly DateTime Monday = new(2026, 3, 2);

    [Theory]
    [InlineData("{0}")]
    [InlineData("2026-03-02T08:00:00.123456789Z {0}")]
    [InlineData("login-1  | {0}")]
    [InlineData("login-1  | 2026-03-02T08:00:00.123456789Z {0}\ndb-1     | LOG:  checkpoint complete")]
    [InlineData("[pod/login-5f6d/login] {0}")]
    [InlineData("2026-03-02T08:00:00.123456789+01:00 stdout F {0}")]
    [InlineData("Mar 02 08:00:00 web1 login[812]: {0}")]
    [InlineData("\e[40m\e[32m{0}\e[39m")]
    [InlineData("{{\"log\":{1},\"stream\":\"stdout\",\"time\":\"2026-03-02T08:00:00.123456789Z\"}}")]
    public async Task A_log_reads_the_same_behind_any_prefix(string carrier)
    {
        var lines = Console
            .Split('\n')
            .Select(line => string.Format(null, carrier, line, JsonSerializer.Serialize(line + "\n")));

        AssertSlowQuery(await Diagnosed.Of(string.Join('\n', lines)));
    }

    [Fact]
    public async Task A_log_reads_the_same_however_it_was_saved()
    {
        byte[] utf16 = [.. Encoding.Unicode.Preamble, .. Encoding.Unicode.GetBytes(Console.ReplaceLineEndings("\r\n"))];
        using var packed = new MemoryStream();
        using (var gzip = new GZipStream(packed, CompressionLevel.Fastest))
            gzip.Write(utf16);

        foreach (
            var saved in new[]
            {
                utf16,
                packed.ToArray(),
                [.. Encoding.UTF8.Preamble, .. Encoding.UTF8.GetBytes(Console.TrimEnd())],
            }
        )
        {
            AssertSlowQuery(await Diagnosed.Of(saved));
        }
    }

    [Theory]
    [InlineData("Request finished in 1250.5ms 200 application/json")]
    [InlineData(
        "Request finished HTTP/1.1 POST https://h/connect/token application/x-www-form-urlencoded 120 - 200 - application/json 1250.5ms"
    )]
    [InlineData(
        "Request finished \"HTTP/1.1\" \"POST\" \"https\"://\"h\"\"\"\"/connect/token\"\"\" - 200 null \"application/json\" 1250,5ms"
    )]
    public async Task Each_versions_last_line_is_read(string last) =>
        AssertSlowQuery(
            await Diagnosed.Of(
                $"""
                2026-03-02 08:00:00.000 +01:00 [INF] Request starting HTTP/1.1 POST https://h/connect/token application/json 12
                2026-03-02 08:00:01.210 +01:00 [INF] Executed DbCommand ("1,200"ms) [Parameters=[""], CommandType='Text', CommandTimeout='30']"
                ""SELECT 1 FROM "Orders" WHERE 1 = 1"
                2026-03-02 08:00:01.250 +01:00 [INF] {last}
                """
            )
        );

    [Fact]
    public async Task Serilogs_one_line_a_request_claims_work_by_its_time()
    {
        var found = await Diagnosed.Of(
            """
            [07:59:00 INF] Executed DbCommand (900ms) [Parameters=[], CommandType='Text', CommandTimeout='30']
            CREATE TABLE "Orders" ("Id" int)
            [08:00:01 INF] Start processing HTTP request GET https://risk.example/users/mallory?key=1
            [08:00:01 INF] End processing HTTP request after 700.1ms - 200
            [08:00:01 INF] HTTP POST /connect/token responded 200 in 750.0000 ms
            """
        );

        Assert.Equal(["outgoing-call estimated: risk.example/users/… (line 4)"], found.Causes);
    }

    [Theory]
    [InlineData(
        "2026-03-02 23:59:58.100 +01:00 [Information] a",
        "2026-03-03 00:00:03.100 +01:00 [Information] b",
        "line 1 and line 3"
    )]
    [InlineData(
        "[23:59:58 Debug] IdentityServer4.Hosting.EndpointRouter\ta",
        "[00:00:03 Debug] Shop.Users.Store\tb",
        "line 1 (IdentityServer4.Hosting.EndpointRouter) and line 3 (Shop.Users.Store)"
    )]
    [InlineData(
        "2026-03-02 08:00:00,100 [7] INFO  Shop.Users.Store - a",
        "2026-03-02 08:00:05,100 [7] DEBUG Mallory.Smith logged in",
        "line 1 (Shop.Users.Store) and line 3"
    )]
    [InlineData("02/03/2026, 08:00:00.100 - a", "02/03/2026, 08:00:05.100 - b", "line 1 and line 3")]
    [InlineData("11:59:58 AM\tRequest\ta", "12:00:03 PM\tTrace\tb", "line 1 and line 3")]
    [InlineData(
        "08:00:00,100 INFO  [org.keycloak.events] a",
        "08:00:05,100 WARN  [org.hibernate.SQL] b",
        "line 1 (org.keycloak.events) and line 3 (org.hibernate.SQL)"
    )]
    [InlineData(
        "120 [1] INFO Shop.Users.Store (null) - a",
        "5120 [1] INFO Shop.Users.Store (null) - b",
        "line 1 (Shop.Users.Store) and line 3 (Shop.Users.Store)"
    )]
    public async Task Pasted_lines_give_their_longest_gap_and_no_cause(string first, string second, string lines)
    {
        var found = await Diagnosed.Of($"{first}\n... and then it hangs:\n{second}");

        var gap = found.Json["inside"]!["gaps"]![0]!;
        Assert.Empty(found.Causes);
        Assert.Equal(
            lines,
            $"line {gap["fromLine"]} ({gap["fromCategory"]}) and line {gap["toLine"]} ({gap["toCategory"]})".Replace(
                " ()",
                ""
            )
        );
        Assert.Equal(5000, (double)gap["ms"]!, tolerance: 0.01);
    }

    [Fact]
    public async Task Work_among_interleaved_requests_is_only_suspected_unless_they_have_ids()
    {
        static string Log(string mine, string other) =>
            $"""
                08:00:00.000 {mine} Request starting HTTP/1.1 POST https://h/connect/token - - -
                08:00:00.001 {other} Request starting HTTP/1.1 GET https://h/reports - - -
                08:00:00.905 {other} Executed DbCommand (900ms) [Parameters=[], CommandType='Text', CommandTimeout='30']
                SELECT 1 FROM "Sales"
                08:00:00.910 {other} Request finished HTTP/1.1 GET https://h/reports - 200 - - 909ms
                08:00:00.950 {mine} Request finished HTTP/1.1 POST https://h/connect/token - 200 - - 950ms
                """;

        var without = await Diagnosed.Of(Log("", ""));
        var with = await Diagnosed.Of(Log("0HN1234567890:00000001", "0HN1234567891:00000001"));

        Assert.Contains("slow-query suspected: SELECT … FROM \"Sales\" (line 3)", without.Causes);
        Assert.Contains("cannot be attributed", without.Text);
        Assert.DoesNotContain("Sales", with.Everything);
        Assert.Equal("unexplained", (string?)with.First["id"]);
    }

    [Fact]
    public async Task A_slow_morning_is_told_to_be_a_cold_start_or_a_peak()
    {
        var cold = await Diagnosed.Of(Week(minute => minute == 0 ? [9000] : [90]));
        var peak = await Diagnosed.Of(Week(minute => minute < 60 ? [2000, 2100, 2200, 1900] : [90]));
        var healthy = await Diagnosed.Of(Week(minute => [90 + (minute % 7)]));

        Assert.Equal(["cold-start estimated: "], cold.Causes);
        Assert.Equal(["queueing estimated: "], peak.Causes);
        Assert.Contains("from 08:00 to 09:00", peak.Text);
        Assert.Equal([8, 9, 10, 11], peak.Json["inside"]!["hours"]!.AsArray().Select(hour => (int)hour!["hour"]!));
        Assert.Empty(healthy.Causes);
    }

    [Fact]
    public async Task Kestrels_warning_is_a_suspicion()
    {
        var found = await Diagnosed.Of(
            """
            warn: Microsoft.AspNetCore.Server.Kestrel[22]
                  As of "03/02/2026 08:00:00 +00:00", the heartbeat has been running for "00:00:02.5000000" which is longer than "00:00:01". This could be caused by thread pool starvation.
            """
        );

        Assert.Equal(["thread-starvation suspected: line 1"], found.Causes);
    }

    // Blocked threads make a call look slow: a log times it until a thread takes up its answer.
    [Theory]
    [InlineData("")]
    [InlineData("{0:O} ")]
    public async Task A_burst_is_not_blamed_on_a_call_that_is_far_quicker_alone(string clock)
    {
        const string Token = "HTTP/1.1 POST https://h/connect/token";
        const string Hosting = "Microsoft.AspNetCore.Hosting.Diagnostics";
        const string Flags = "System.Net.Http.HttpClient.Flags.LogicalHandler";
        var (log, now) = (new StringBuilder(), Monday);
        void Write(int times, string source, string text)
        {
            for (var turn = 0; turn < times; turn++)
                log.Append(string.Format(null, clock, now.AddMicroseconds(turn)) + $"info: {source}\n      {text}\n");
        }

        foreach (var (atOnce, ms) in Enumerable.Repeat((1, 250), 8).Append((24, 2500)))
        {
            Write(atOnce, $"{Hosting}[1]", $"Request starting {Token} - - -");
            Write(atOnce, $"{Flags}[100]", "Start processing HTTP request GET https://flags/all");
            now = now.AddMilliseconds(ms);
            Write(atOnce, $"{Flags}[101]", $"End processing HTTP request after {ms - 20}ms - 200");
            Write(atOnce, $"{Hosting}[2]", $"Request finished {Token} - 200 - - {ms}ms");
            now = now.AddSeconds(1);
        }

        var found = await Diagnosed.Of($"{log}");

        Assert.Equal(
            ["queueing estimated: ", "outgoing-call measured: flags/all"],
            found.Causes.Select(c => c.Split(" (")[0])
        );
        Assert.Equal(230, (double)found.Json["causes"]![1]!["ms"]!);
    }

    [Fact]
    public async Task Foreign_and_cut_off_lines_are_counted_and_skipped()
    {
        var found = await Diagnosed.Of(
            Console
                + """
                nginx: reloading
                {"@t":"2026-03-02T08:00:00Z","@mt":"Hello {Name}","Name":"mallory"}
                {"@t":"2026-03-02T08:00:00Z","@mt":"Request fini
                <6>Microsoft.AspNetCore.Hosting.Diagnostics[2] Request finished HTTP/1.1 POST https://h/connect/token - 200 - - 99
                """
        );

        AssertSlowQuery(found);
        Assert.Equal([10, 12, 13], found.Json["inputs"]![0]!["unreadLines"]!.AsArray().Select(line => (int)line!));
    }

    [Theory]
    [InlineData("Error unprotecting the IdentityServer signing key with kid A1.", "signing-key-unprotect-failed")]
    [InlineData("System.Security.Cryptography.CryptographicException: Access is denied.", "private-key-inaccessible")]
    [InlineData(
        "Interop+Crypto+OpenSslCryptographicException: error:10080002:BIO routines::system lib",
        "private-key-inaccessible"
    )]
    [InlineData(
        "CryptographicException: The certificate data cannot be read with the provided password",
        "key-password-wrong"
    )]
    [InlineData("CryptoThrowHelper+WindowsCryptographicException: Keyset does not exist", "private-key-inaccessible")]
    [InlineData(
        "System.NotSupportedException: IDX10634: Unable to create the SignatureProvider.",
        "algorithm-key-mismatch"
    )]
    [InlineData("System.ArgumentOutOfRangeException: IDX10630: The key is too small", "weak-signing-key")]
    [InlineData(
        "SecurityTokenInvalidSignatureException: IDX10503: Signature validation failed. token: 'mallory'",
        "signature-not-verified"
    )]
    [InlineData("SecurityTokenSignatureKeyNotFoundException: IDX10501: Signature validation failed.", "unknown-kid")]
    [InlineData(
        "System.ObjectDisposedException: Cannot access a disposed object.\nObject name: 'RSACng'.",
        "signing-key-disposed"
    )]
    [InlineData(
        "System.ObjectDisposedException: Cannot access a disposed object.\nObject name: 'DbContext'.",
        "unknown-exception"
    )]
    [InlineData("System.UnauthorizedAccessException: Access is denied.", "unknown-exception")]
    public async Task An_exception_is_known_alone_and_in_any_log(string exception, string finding)
    {
        var json = JsonSerializer.Serialize(
            new
            {
                Timestamp = Monday,
                Message = "Failed",
                Exception = exception,
            }
        );
        string[] files = [Console + exception, $"{json}\n{json}", exception];

        foreach (var file in files)
        {
            var found = await Diagnosed.Of(file);
            var ids = found.Json["findings"]!
                .AsArray()
                .Concat(found.Json["causes"]!.AsArray())
                .Select(each => (string?)each!["id"]);
            Assert.Equal(finding, ids.First()?.Replace("logged-error", "unknown-exception"));
            Assert.DoesNotContain("mallory", found.Everything);
        }
    }

    private static void AssertSlowQuery(Diagnosed found)
    {
        Assert.StartsWith("slow-query measured: SELECT … FROM \"Orders\" WHERE ", Assert.Single(found.Causes));
        Assert.Equal((1200, "POST /connect/token"), ((double)found.First["ms"]!, (string?)found.First["endpoint"]));
        Assert.DoesNotMatch(@"mallory|10\.1\.2\.3", found.Everything);
    }

    // Five mornings from 08:00 to noon, with these logins every five minutes.
    private static string Week(Func<int, int[]> loginsMs)
    {
        var lines =
            from day in Enumerable.Range(0, 5)
            from minute in Enumerable.Range(0, 48).Select(step => step * 5)
            from login in loginsMs(minute).Index()
            let end = Monday.AddDays(day).AddHours(8).AddMinutes(minute).AddSeconds(10 * (login.Index + 1))
            select string.Create(
                CultureInfo.InvariantCulture,
                $"{end:yyyy-MM-dd HH:mm:ss.fff} -05:00 [INF] HTTP POST /connect/token responded 200 in {login.Item} ms"
            );
        return string.Join('\n', lines);
    }
}

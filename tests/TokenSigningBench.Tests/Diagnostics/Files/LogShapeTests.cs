using System.Globalization;
using System.IO.Compression;
using System.Text;
using System.Text.Json.Nodes;
using CsCheck;

namespace TokenSigningBench.Tests.Diagnostics.Files;

/// <summary>One day's log, whose logins are slow from 15:00, gives one answer however it arrives.</summary>
public sealed class LogShapeTests : IDisposable
{
    private const string Plain = "yyyy-MM-dd HH:mm:ss.fff zzz";

    // The general long format of CLDR's cultures, which are not at hand without ICU, and of some loggers.
    private static readonly string[] Stamps =
    [
        Plain,
        "M/d/yyyy h:mm:ss\u202ftt",
        "dd/MM/yyyy HH:mm:ss",
        "dd.MM.yy HH:mm:ss",
        "d.M.yyyy H'.'mm'.'ss",
        "dd-MM-yyyy HH:mm:ss",
        "yyyy/M/d H:mm:ss",
        "yyyy. MM. dd. H:mm:ss",
        "d. M. yyyy H:mm:ss",
        "d.MM.yyyy 'г.' H:mm:ss",
        "yyyy-MM-dd HH 'h' mm 'min' ss 's'",
        "d/M/yyyy, h:mm:ss tt",
        "dddd, dd MMMM yyyy HH:mm:ss",
        "MMMM d, yyyy h:mm:ss tt",
        "dd-MMM-yyyy HH:mm:ss.fff",
        "yyyy'年'M'月'd'日' H:mm:ss",
        "yyyyMMdd HH:mm:ss,fff",
        "ddd, dd MMM yyyy HH:mm:ss 'GMT'",
        "'['HH:mm:ss']'",
        "d\u200f/M\u200f/yyyy h:mm:ss tt",
        "yyyy-MM-ddTHH:mm:ss.fffK",
    ];

    private static readonly string[] Prefixes =
    [
        "",
        "login.1.x8f2k1@node1    | ",
        "login-7d9f-x2k login ",
        "{0}:",
        "app.log:{0}:",
        "> ",
        "[web-1] ",
        "prod/login-0/app: ",
        "Login Server; ",
        "APP/PROC/WEB/0 OUT ",
    ];

    private readonly TempFolder _temp = new();

    public void Dispose() => _temp.Dispose();

    [Fact]
    public Task Any_prefix_and_any_cultures_time_give_the_same_cause_and_hours() =>
        Gen.Select(Gen.OneOfConst(Stamps), Gen.OneOfConst(Prefixes))
            .SampleAsync(
                async (stamp, prefix) =>
                    await AssertSlowHourAsync(
                        Day(stamp)
                            .SelectMany(entry => entry.Split('\n'))
                            .Select((line, index) => prefix.Replace("{0}", $"{index + 1}") + line)
                    ),
                seed: "000000000001",
                iter: 60,
                threads: 1
            );

    [Fact]
    public async Task Every_spelling_of_the_time_is_read()
    {
        foreach (var stamp in Stamps)
            await AssertSlowHourAsync(Day(stamp));
    }

    [Fact]
    public async Task Newest_first_doubled_or_damaged_it_reads_the_same()
    {
        var (entries, lines) = (Day(Plain).ToList(), Day(Plain).SelectMany(entry => entry.Split('\n')).ToList());

        await AssertSlowHourAsync(lines.Select(line => line.Replace(' ', '\u00a0')));
        await AssertSlowHourAsync(Enumerable.Reverse(entries));
        await AssertSlowHourAsync(Enumerable.Reverse(lines));
        await AssertSlowHourAsync(entries.SelectMany(entry => new[] { entry, entry }));
        await AssertSlowHourAsync(lines.SelectMany(line => new[] { line, line }));
        await AssertSlowHourAsync([.. entries[..60], .. entries[30..]]);
        await AssertSlowHourAsync([new string('\0', 5 << 20) + entries[0], .. entries[1..]]);
        await AssertSlowHourAsync([.. entries[..30], new string('x', 5 << 20), .. entries[30..]]);
    }

    [Fact]
    public async Task Indented_json_reads_the_same_alone_or_in_an_array()
    {
        var entries = Day(Plain)
            .Select(entry => entry.Split(" [INF] "))
            .Select(parts => new JsonObject
            {
                ["@t"] = parts[0],
                ["@m"] = parts[1],
                ["State"] = new JsonObject { ["A"] = 1 },
            })
            .ToArray();

        await AssertSlowHourAsync(entries.Select(entry => $"{entry}"));
        await AssertSlowHourAsync([$"{new JsonArray(entries)}"]);
    }

    [Fact]
    public async Task What_could_not_be_read_is_said_first_and_is_never_healthy()
    {
        using var packed = new MemoryStream();
        using (var gzip = new GZipStream(packed, CompressionLevel.NoCompression))
            gzip.Write(Encoding.UTF8.GetBytes(string.Join('\n', Day(Plain))));
        File.WriteAllBytes(_temp["cut.log.gz"], packed.ToArray()[..6000]);

        var cut = (await Tsb.RunInvented("diagnose", _temp["cut.log.gz"], "--json")).Json;
        var untimed = await DiagnoseAsync(Day("yyyy'_'MM'_'dd'_'HH'_'mm'_'ss").Take(60));

        Assert.Matches("^\\S+ is cut off", $"{cut["summary"]}");
        Assert.Matches("^The times of 60 lines of \\S+ could not be read", $"{untimed["summary"]}");
        Assert.All([cut, untimed], answer => Assert.Equal("unknown", (string?)answer["health"]));
    }

    [Fact]
    public Task A_users_name_or_address_reaches_no_output() =>
        Gen.Select(Gen.Char['a', 'z'].Array[7, 10].Select(letters => $"q{new string(letters)}"), Gen.Int[0, 5])
            .SampleAsync(
                async (name, place) =>
                {
                    var type = char.ToUpperInvariant(name[0]) + name[1..];
                    string[] slow =
                    [
                        $"Sending HTTP request GET https://hr.example/{name}/roles",
                        $"Sending HTTP request GET https://{name}.hr.example/roles",
                        $"Sending HTTP request GET https://hr.example/{name}x@corp.example/roles",
                        $"Executing DbCommand [Parameters=[], CommandTimeout='30']\nSELECT 1 FROM tenant_{name}.Orders",
                        $"Shop.Users.{type}[0] Looking",
                        $"Shop.Odd{type}Exception: no\n   at Shop.{type}.Load()",
                    ];
                    var log = _temp.Write(
                        "user.log",
                        $"""
                        2026-03-02 08:00:00.000 [INF] Request starting HTTP/1.1 POST https://a/login - -
                        2026-03-02 08:00:00.001 [INF] Credentials validated for username: {name}
                        2026-03-02 08:00:00.002 [INF] {slow[place]}
                        2026-03-02 08:00:03.000 [INF] Request finished HTTP/1.1 POST https://a/login - 500 0 - 3000.0ms
                        """
                    );
                    var spans = _temp.Write(
                        "user.json",
                        $$$"""
                        [{"traceId":"1","id":"1","kind":"SERVER","timestamp":1000,"duration":3000000,"tags":{"http.method":"POST","http.path":"/login","enduser.id":"{{{name}}}"}},
                         {"traceId":"1","id":"2","parentId":"1","name":"UserLookup.{{{name}}}","timestamp":1000,"duration":2900000}]
                        """
                    );

                    foreach (var file in new[] { log, spans })
                    {
                        var run = await Tsb.RunInvented("diagnose", file, "--json");
                        Assert.NotEmpty(run.Json["causes"]!.AsArray());
                        Assert.DoesNotContain(name, run.Out + run.Error, StringComparison.OrdinalIgnoreCase);
                    }
                },
                seed: "000000000001",
                iter: 24,
                threads: 1
            );

    private static IEnumerable<string> Day(string stamp)
    {
        foreach (var turn in Enumerable.Range(0, 40))
        {
            var start = new DateTimeOffset(2026, 3, 4, 12, 0, 30, TimeSpan.Zero).AddMinutes(6 * turn);
            var ms = start.Hour == 15 ? 1500 : 5;
            string Head(int afterMs) =>
                $"{start.AddMilliseconds(afterMs).ToString(stamp, CultureInfo.InvariantCulture)} [INF]";
            yield return $"{Head(0)} Request starting HTTP/1.1 POST https://a/Account/Login - -";
            yield return $"{Head(ms)} Executed DbCommand ({ms}ms) [Parameters=[], CommandType='Text', CommandTimeout='30']\nSELECT 1 FROM Orders WHERE At > '2020-01-01 10:00:00'";
            yield return $"{Head(ms + 80)} Request finished HTTP/1.1 POST https://a/Account/Login - 302 0 - {ms + 80}.{turn:00}ms";
        }
    }

    private async Task<JsonNode> DiagnoseAsync(IEnumerable<string> lines) =>
        (await Tsb.RunInvented("diagnose", _temp.Write("day.log", string.Join('\n', lines)), "--json")).Json;

    private async Task AssertSlowHourAsync(IEnumerable<string> lines)
    {
        var answer = await DiagnoseAsync(lines);
        var causes = answer["causes"]!
            .AsArray()
            .Select(cause => $"{cause!["id"]} {cause["ms"]} {$"{cause["where"]}".Split(" (")[0]}");
        var hours =
            answer["inside"]!
                ["hours"]
                ?.AsArray()
                .Select(hour => $"{hour!["hour"]}:{hour["logins"]}:{(int)(double)hour["loginMs"]!}")
            ?? [];

        Assert.True(
            string.Join(' ', causes.Concat(hours))
                == "slow-query 1500 SELECT … FROM Orders WHERE At > … 12:10:85 13:10:85 14:10:85 15:10:1580",
            $"{string.Join(' ', causes.Concat(hours))} from {lines.Last()}"
        );
    }
}

using System.IO.Compression;
using System.Text;
using Microsoft.Data.Sqlite;

namespace TokenSigningBench.Tests.Diagnostics.Files;

/// <summary>
/// Damaged logs, exports and runs go through the whole command, as a bad figure may do its harm only in the report.
/// </summary>
public sealed class MutatedEvidenceTests : IDisposable
{
    private const string Start = "2026-03-02T08:00:00.000";

    private static readonly Dictionary<string, string> Texts = new()
    {
        ["console log"] = LogTests.Console,
        ["serilog text"] = """
            2026-03-02 08:00:00.000 +01:00 [INF] Request starting HTTP/1.1 POST https://a.example/connect/token - 10
            2026-03-02 08:00:00.900 +01:00 [INF] Executed DbCommand (850ms) [Parameters=[], CommandType='Text', CommandTimeout='30']
            SELECT "o"."Id" FROM "Orders" AS "o" WHERE "o"."Name" = 'a' /* 1 */
            2026-03-02 08:00:00.950 +01:00 [ERR] System.TimeoutException: IDX10634: Unable to create the SignatureProvider.
               at Shop.Keys.Load() in Keys.cs:line 3
            2026-03-02 08:00:01.000 +01:00 [INF] Request finished HTTP/1.1 POST https://a.example/connect/token - 200 10 application/json 1000.0ms
            """,
        ["compact json log"] = $$"""
            {"@t":"{{Start}}Z","@mt":"Request starting {Protocol} {Method} {Url}","Protocol":"HTTP/1.1","Method":"POST","Url":"https://a.example/connect/token","RequestId":"1"}
            {"@t":"2026-03-02T08:00:00.800Z","@mt":"Received HTTP response headers after {Ms:0.0}ms - {Status}","Ms":700.5,"Status":200,"Uri":"https://b.example/x","RequestId":"1"}
            {"@t":"2026-03-02T08:00:00.900Z","@mt":"HTTP {RequestMethod} {RequestPath} responded {StatusCode} in {Elapsed:0.0000} ms","RequestMethod":"POST","RequestPath":"/connect/token","StatusCode":200,"Elapsed":900.1,"RequestId":"1"}
            """,
        ["otlp"] = """
            {"resourceSpans":[{"scopeSpans":[{"spans":[
            {"traceId":"1","spanId":"1","name":"POST","kind":2,"startTimeUnixNano":"1772438400000000000","endTimeUnixNano":"1772438400900000000",
             "attributes":[{"key":"http.request.method","value":{"stringValue":"POST"}},{"key":"url.path","value":{"stringValue":"/connect/token"}},{"key":"http.response.status_code","value":{"intValue":"200"}}]},
            {"traceId":"1","spanId":"2","parentSpanId":"1","name":"q","kind":3,"startTimeUnixNano":"1772438400010000000","endTimeUnixNano":"1772438400800000000",
             "attributes":[{"key":"db.statement","value":{"stringValue":"SELECT a FROM b"}}]}]}]}]}
            """,
        ["jaeger"] = """
            {"data":[{"traceID":"1","spans":[
            {"traceID":"1","spanID":"1","operationName":"POST","references":[],"startTime":1772438400000000,"duration":900000,
             "tags":[{"key":"span.kind","value":"server"},{"key":"http.method","value":"POST"},{"key":"http.target","value":"/connect/token"},{"key":"http.status_code","value":200}]},
            {"traceID":"1","spanID":"2","operationName":"GET","references":[{"refType":"CHILD_OF","spanID":"1"}],"startTime":1772438400010000,"duration":800000,
             "tags":[{"key":"span.kind","value":"client"},{"key":"http.url","value":"https://b.example/x"}]}]}]}
            """,
        ["application insights"] = InsightsTests.Requests,
        ["zipkin"] = new Traffic(Visit.Login(Visit.Monday, queryMs: 900, status: 500)).As("zipkin"),
        ["har"] = $$$"""
            {"log":{"version":"1.2","entries":[{"startedDateTime":"{{{Start}}}Z","time":900,
            "request":{"method":"GET","url":"https://a.example/connect/authorize?client_id=web"},
            "response":{"status":302,"headers":[]},"timings":{"blocked":1,"dns":-1,"connect":5,"send":1,"wait":890,"receive":3}}]}}
            """,
    };

    private readonly TempFolder _temp = new();

    public static TheoryData<string> Names => [.. Texts.Keys, "gzip", "sqlite", "run"];

    public void Dispose() => _temp.Dispose();

    [Theory]
    [MemberData(nameof(Names))]
    public async Task Each_gives_a_result_or_a_clear_error(string name)
    {
        var seed = Seed(name);
        string[] Command() =>
            name == "run" ? ["report", "--out", _temp[Path.GetRandomFileName()]] : ["diagnose", "--details"];
        Assert.Equal(0, (await Tsb.RunInvented([.. Command(), _temp.Write("input", seed)])).Exit);

        foreach (var mutated in Mutations.Of(seed, 60))
        {
            var input = _temp.Write("input", mutated);
            var errors =
                (await Tsb.RunInvented([.. Command(), input, "--verbose"])).Error
                + (await Tsb.RunInvented([.. Command(), input, "--json", "--verbose"])).Error;

            Assert.False(errors.Contains("error: Unexpected", StringComparison.Ordinal), errors);
        }
    }

    private byte[] Seed(string name)
    {
        if (name == "run")
        {
            return File.ReadAllBytes(
                Path.Combine(
                    Peer.Repository,
                    "tests",
                    "TokenSigningBench.Tests",
                    "Benchmarks",
                    "Runs",
                    "version-1.json"
                )
            );
        }
        if (name == "gzip")
        {
            using var zip = new GZipStream(File.Create(_temp["seed"]), CompressionLevel.Fastest);
            zip.Write(Encoding.UTF8.GetBytes(LogTests.Console));
        }
        else if (name == "sqlite")
        {
            using var database = new SqliteConnection($"Data Source={_temp["seed"]};Pooling=false");
            database.Open();
            using var fill = new SqliteCommand(
                $"PRAGMA page_size=512; CREATE TABLE Users (Id, PasswordHash); INSERT INTO Users VALUES (1, '{Samples.Bcrypt}')",
                database
            );
            fill.ExecuteNonQuery();
        }

        return Texts.TryGetValue(name, out var text) ? Encoding.UTF8.GetBytes(text) : File.ReadAllBytes(_temp["seed"]);
    }
}

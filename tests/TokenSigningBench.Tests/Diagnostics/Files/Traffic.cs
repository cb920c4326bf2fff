using System.Text.Json;
using static System.FormattableString;

namespace TokenSigningBench.Tests.Diagnostics.Files;

/// <summary>Writes visits in each form of file that we read.</summary>
/// <param name="hasReasons">Whether it has their statements, and an exception for each 500.</param>
internal sealed class Traffic(IEnumerable<Visit> visits, bool hasReasons = true)
{
    public const string Thrown = "System.InvalidOperationException: Sequence contains no elements";

    private const string Unhandled = "An unhandled exception has occurred while executing the request.";

    private static readonly Dictionary<string, Func<Traffic, string>> Writers = new()
    {
        ["text log"] = traffic =>
            traffic.Log((at, id, level, text) => Invariant($"{at:yyyy-MM-dd HH:mm:ss.fff} [{level}] {id} {text}")),
        ["json log"] = traffic => traffic.Log(JsonLine),
        ["access log"] = traffic => traffic.AccessLog(),
        ["otlp"] = traffic =>
            Write(
                new
                {
                    resourceSpans = new[] { new { scopeSpans = new[] { new { spans = traffic.Spans.Select(Otlp) } } } },
                }
            ),
        ["jaeger"] = traffic => Write(new { data = new[] { new { spans = traffic.Spans.Select(Jaeger) } } }),
        ["zipkin"] = traffic => Write(traffic.Spans.Select(Zipkin)),
        ["har"] = traffic => Visit.Har(traffic._visits),
        ["application insights"] = traffic => Write(traffic.Spans.SelectMany(Insights).Reverse()),
    };

    private readonly List<Visit> _visits =
    [
        .. visits.Select(visit => hasReasons ? visit : visit with { QueryMs = 0 }).OrderBy(visit => visit.Start),
    ];

    public static IEnumerable<string> Forms => Writers.Keys;

    private IEnumerable<Traced> Spans =>
        from each in _visits.Index()
        let visit = each.Item
        let request = new Traced(
            $"{each.Index:x32}",
            "a",
            null,
            visit.Start,
            visit.Ms,
            Throws(visit),
            new()
            {
                ["http.request.method"] = visit.Method,
                ["url.path"] = visit.Path,
                ["http.response.status_code"] = $"{visit.Status}",
            }
        )
        let query = new Traced(
            request.Trace,
            "b",
            "a",
            visit.Start,
            visit.QueryMs,
            false,
            new() { ["db.statement"] = Visit.Sql }
        )
        from span in visit.QueryMs > 0 ? new[] { query, request } : [request]
        select span;

    public string As(string form) => Writers[form](this);

    private static string Write(object value) => JsonSerializer.Serialize(value);

    private static string JsonLine(DateTime at, string id, string level, string text) =>
        Write(
            new Dictionary<string, object>
            {
                ["@t"] = at,
                ["@l"] = level == "ERR" ? "Error" : "Information",
                ["@m"] = text,
                ["RequestId"] = id,
            }
        );

    private static object Otlp(Traced span)
    {
        static object Tag(string key, string value) => new { key, value = new { stringValue = value } };

        return new
        {
            traceId = span.Trace,
            spanId = span.Id,
            parentSpanId = span.Parent,
            kind = span.Parent is null ? 2 : 3,
            startTimeUnixNano = $"{span.StartUs * 1000}",
            endTimeUnixNano = $"{(span.StartUs + span.Us) * 1000}",
            attributes = span.Tags.Select(tag => Tag(tag.Key, tag.Value)),
            events = span.Throws
                ? new[] { new { name = "exception", attributes = new[] { Tag("exception.stacktrace", Thrown) } } }
                : [],
        };
    }

    private static object Jaeger(Traced span) =>
        new
        {
            traceID = span.Trace,
            spanID = span.Id,
            references = new[] { new { refType = "CHILD_OF", spanID = span.Parent } },
            startTime = span.StartUs,
            duration = span.Us,
            tags = span
                .Tags.Append(new("span.kind", span.Parent is null ? "server" : "client"))
                .Select(tag => new { key = tag.Key, value = tag.Value }),
            logs = span.Throws
                ? new[] { new { fields = new[] { new { key = "exception.stacktrace", value = Thrown } } } }
                : [],
        };

    private static object Zipkin(Traced span) =>
        new
        {
            traceId = span.Trace,
            id = span.Id,
            parentId = span.Parent,
            kind = span.Parent is null ? "SERVER" : "CLIENT",
            timestamp = span.StartUs,
            duration = span.Us,
            tags = span.Throws ? new(span.Tags) { ["error"] = Thrown } : span.Tags,
        };

    private static IEnumerable<object> Insights(Traced span)
    {
        Dictionary<string, object?> Row(string type, string? id, string? parent, params (string, object?)[] cells) =>
            cells
                .Concat([
                    ("timestamp", span.Start),
                    ("itemType", type),
                    ("operation_Id", span.Trace),
                    ("id", id),
                    ("operation_ParentId", parent),
                    ("itemCount", 1),
                ])
                .ToDictionary();

        if (span.Parent is not null)
        {
            yield return Row(
                "dependency",
                span.Id,
                span.Parent,
                ("duration", span.Ms),
                ("type", "SQL"),
                ("data", Visit.Sql)
            );
            yield break;
        }

        yield return Row(
            "request",
            span.Id,
            null,
            ("duration", span.Ms),
            ("name", $"{span.Tags["http.request.method"]} {span.Tags["url.path"]}"),
            ("resultCode", span.Tags["http.response.status_code"])
        );

        if (span.Throws)
        {
            yield return Row(
                "exception",
                null,
                span.Id,
                ("outerType", Thrown.Split(": ")[0]),
                ("outerMessage", Thrown.Split(": ")[1])
            );
        }
    }

    private bool Throws(Visit visit) => hasReasons && visit.Status == 500;

    private string AccessLog() =>
        string.Join(
            '\n',
            from visit in _visits
            let end = visit.Start.AddMilliseconds(visit.Ms)
            orderby end
            select Invariant(
                $"192.0.2.1 - - [{end:dd/MMM/yyyy:HH:mm:ss} +0000] \"{visit.Method} {visit.Path} HTTP/1.1\" {visit.Status} 0 rt={visit.Ms / 1000:F3}"
            )
        );

    private string Log(Func<DateTime, string, string, string, string> write)
    {
        IEnumerable<(DateTime At, string Id, string Level, string Text)> Entries(Visit visit, int number)
        {
            var (id, request, end) = (
                $"0HN7ABCDEFGHI:{number:X8}",
                $"HTTP/1.1 {visit.Method} https://h{visit.Path}",
                visit.Start.AddMilliseconds(visit.Ms)
            );
            yield return (visit.Start, id, "INF", $"Request starting {request} - - -");
            if (visit.QueryMs > 0)
            {
                yield return (
                    end,
                    id,
                    "INF",
                    Invariant(
                        $"Executed DbCommand ({visit.QueryMs:F0}ms) [Parameters=[], CommandType='Text', CommandTimeout='30']\n{Visit.Sql}"
                    )
                );
            }

            if (Throws(visit))
                yield return (end, id, "ERR", $"{Unhandled}\n{Thrown}");

            yield return (
                end,
                id,
                "INF",
                Invariant($"Request finished {request} - {visit.Status} 0 null {visit.Ms:F4}ms")
            );
        }

        return string.Join(
            '\n',
            _visits
                .SelectMany(Entries)
                .OrderBy(entry => entry.At)
                .Select(entry => write(entry.At, entry.Id, entry.Level, entry.Text))
        );
    }

    private sealed record Traced(
        string Trace,
        string Id,
        string? Parent,
        DateTime Start,
        double Ms,
        bool Throws,
        Dictionary<string, string> Tags
    )
    {
        public long StartUs => (long)(Start - DateTime.UnixEpoch).TotalMicroseconds;

        public long Us => (long)(Ms * 1000);
    }
}

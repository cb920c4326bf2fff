using System.Text.Json;
using System.Text.RegularExpressions;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Diagnostics.Model;
using TokenSigningBench.Diagnostics.Privacy;

namespace TokenSigningBench.Diagnostics.Reading.Logs;

/// <summary>
/// An entry of named fields on one line: logfmt, or the JSON of the console logger, Serilog, NLog, JBoss, Elastic or a
/// proxy. Serilog.Formatting.Compact.Reader reads only one of these.
/// </summary>
internal static partial class FieldEntry
{
    private static readonly string[] Times =
    [
        "@t",
        "Timestamp",
        "timestamp",
        "@timestamp",
        "time",
        "ts",
        "start_time",
        "StartUTC",
        "time_iso8601",
        "time_local",
    ];
    private static readonly string[] Messages = ["Message", "@m", "RenderedMessage", "message", "msg"];
    private static readonly string[] Levels = ["@l", "Level", "LogLevel", "level", "log.level", "severity"];
    private static readonly string[] Categories = ["Category", "loggerName", "logger", "log.logger"];
    private static readonly string[] Exceptions =
    [
        "@x",
        "Exception",
        "exception",
        "stackTrace",
        "stack_trace",
        "error.stack_trace",
    ];
    private static readonly string[] Statuses = ["status", "response_code", "status_code", "DownstreamStatus"];
    private static readonly string[] Durations =
    [
        "request_time",
        "duration_ms",
        "elapsed_ms",
        "duration",
        "Duration",
        "latency",
        "elapsed",
        "took",
    ];

    /// <summary>Null if the line has no message, or is not whole JSON and shows no exception.</summary>
    public static LogEntry? FromJson(long number, string line, LogClock clock)
    {
        try
        {
            using var document = JsonDocument.Parse(line);
            var entry = document.RootElement;
            var properties = entry.Member("Properties") is { ValueKind: JsonValueKind.Object } nested ? nested : entry;
            var template = Render(entry.Text("@mt") ?? entry.Text("MessageTemplate"), properties);
            var scopes = entry.Member("Scopes").Items().Select(scope => scope.Text("RequestId"));
            var members = new Dictionary<string, JsonElement>(entry.GetPropertyCount());
            // Caddy has a request's method and address in an object of their own.
            var request = entry.Member("request") is { ValueKind: JsonValueKind.Object } inner
                ? inner.EnumerateObject()
                : [];
            foreach (var member in request.Concat(entry.EnumerateObject()))
                members[member.SafeName()] = member.Value;
            return
                Read(
                    number,
                    name => members.TryGetValue(name, out var value) ? value.Text() ?? JBossException(value) : null,
                    clock,
                    template,
                    properties.Text("SourceContext")
                )
                    is { } read
                ? read with
                {
                    RequestId = properties.Text("RequestId") ?? scopes.FirstOrDefault(id => id is not null),
                    User = UserNames.In(line) ?? "",
                    IsSerilog = template is not null || line.Contains("\"@t\"", StringComparison.Ordinal),
                }
                : null;
        }
        catch (JsonException)
        {
            // Terminals and log viewers cut long lines off, and an exception's is the longest.
            var text = line.Replace("\\n", "\n", StringComparison.Ordinal);
            return MessageReader.HasException(text) ? new(number, null, "", text) { Level = Level.Error } : null;
        }
    }

    public static LogEntry? FromLogfmt(long number, string line, LogClock clock)
    {
        if (!Logfmt().IsMatch(line))
            return null;

        var fields = Pair().Matches(line).ToLookup(pair => pair.Groups[1].Value, pair => Unquote(pair.Groups[2].Value));
        return Read(number, name => fields[name].FirstOrDefault(), clock, template: null, context: null) is { } read
            ? read with
            {
                RequestId = fields["RequestId"].Concat(fields["request_id"]).FirstOrDefault(),
                User = UserNames.In(line),
            }
            : null;
    }

    private static LogEntry? Read(
        long number,
        Func<string, string?> field,
        LogClock clock,
        string? template,
        string? context
    )
    {
        string? First(string[] names)
        {
            foreach (var name in names)
            {
                if (field(name) is { } value)
                    return value;
            }

            return null;
        }

        var stamp = First(Times);
        var time = clock.Read(stamp) ?? SinceEpoch(stamp);
        var message = First(Messages) ?? template;
        if (
            (message is null || !LogMessages.MayHaveEvent(message))
            && First(Statuses) is { } status
            && Request(field) is [var method, var path, ..]
        )
        {
            var ms = Durations.Select(name => Ms(name, field)).FirstOrDefault(value => value is not null);
            var isStart = (field("start_time") ?? field("StartUTC")) is not null && ms is >= 0 and < 1e9;
            var end = isStart ? time?.Plus(ms ?? 0) : time;
            return AccessEntry.Of(number, end, method, path, status, ms) with
            {
                Text = First(Exceptions) ?? "",
                Level = Level.Error,
            };
        }

        var category = First(Categories) ?? context;
        // An OAuth error's reply may be pasted by itself.
        if (message is null && (field("error") ?? field("Error")) is { } error)
        {
            return new(number, time, "", $"{error}: {field("error_description")} {field("error_uri")}")
            {
                Level = Level.Error,
            };
        }

        if (message is null || (time is null && category is null))
            return null;

        var text = First(Exceptions) is { } exception ? $"{message}\n{exception}" : message;
        return new(number, time, $"{category}[0]", text) { Level = TextEntry.LevelOf(First(Levels)) };
    }

    private static string[] Request(Func<string, string?> field) =>
        (
            field("method") ?? field("request_method") ?? field("RequestMethod"),
            field("path") ?? field("uri") ?? field("request_uri") ?? field("RequestPath")
        )
            is ({ } method, { } path)
            ? [method, path]
            : field("request")?.Split(' ') ?? [];

    // With no unit, nginx and Caddy mean seconds, Traefik nanoseconds and Envoy milliseconds. Any other could mean
    // anything.
    private static double? Ms(string name, Func<string, string?> field)
    {
        var text = field(name);
        if (AccessEntry.Number(text) is { } bare)
        {
            return name == "request_time" || field("logger")?.StartsWith("http.log.", StringComparison.Ordinal) == true
                    ? 1000 * bare
                : name == "Duration" && field("DownstreamStatus") is not null ? bare / 1e6
                : field("response_code") is not null || name.EndsWith("_ms", StringComparison.Ordinal) ? bare
                : null;
        }

        static double UnitMs(string unit) =>
            unit switch
            {
                "h" => 3_600_000,
                "m" => 60_000,
                "s" => 1000,
                "ms" => 1,
                "ns" => 1e-6,
                _ => 1e-3,
            };
        var parts = DurationPart().Matches(text ?? "");
        return parts.Count > 0
            ? parts.Sum(part => AccessEntry.Number(part.Groups[1].Value) * UnitMs(part.Groups[2].Value))
            : null;
    }

    // As Go writes a duration: 1m0.002s.
    [GeneratedRegex(@"\G([0-9.]+) ?([nuµm]?s|[hm])")]
    private static partial Regex DurationPart();

    // Seconds and milliseconds since 1970 do not overlap for centuries.
    private static LogTime? SinceEpoch(string? text) =>
        AccessEntry.Number(text) is > 1e9 and < 1e13 and var value
            ? new(
                DateTimeOffset.UnixEpoch.AddMilliseconds(value < 1e10 ? 1000 * value : value),
                value < 1e10 && double.IsInteger(value) ? 1000 : 1,
                HasDate: true
            )
            : null;

    private static string? JBossException(JsonElement thrown) =>
        thrown.Text("exceptionType") is { } type
            ? $"{type}: {thrown.Text("message")}\n{JBossException(thrown.Member("causedBy").Member("exception"))}"
            : null;

    private static string Unquote(string value) =>
        value.StartsWith('"') ? JsonMembers.ParseOrNothing(value).Text() ?? value.Trim('"') : value;

    private static string? Render(string? template, JsonElement properties)
    {
        static string Write(JsonElement value) =>
            value.ValueKind switch
            {
                JsonValueKind.Null => "-",
                JsonValueKind.Object => value.GetRawText(),
                _ => value.Text() ?? "",
            };

        return template is null
            ? null
            : Hole().Replace(template, hole => Write(properties.Member(hole.Groups[1].Value)));
    }

    [GeneratedRegex(@"\{[@$]?(\w+)(?:[,:][^{}]*)?\}")]
    private static partial Regex Hole();

    [GeneratedRegex("""^[\w.@]+=(?:"[^"]*"|\S*) [\w.@]+=""")]
    private static partial Regex Logfmt();

    [GeneratedRegex("""(?<!\S)([\w.@]+)=("(?>[^"\\]+|\\.)*"|\S*)""")]
    private static partial Regex Pair();
}

using System.Globalization;
using System.Text.RegularExpressions;

namespace TokenSigningBench.Core.Diagnostics.Reading.Logs;

/// <summary>A line of a web server's or a proxy's access log: IIS's W3C format, nginx's combined one with a time, or Envoy's.</summary>
internal sealed partial class AccessEntry(LogClock clock)
{
    private const string FieldList = "#Fields:";

    private string[] _fields = [];

    /// <param name="ms">Null if the log has no request time.</param>
    public static LogEntry Of(long number, LogTime? end, string method, string address, string? status, double? ms, string? user = null)
    {
        var path = Origin().Replace(address, "");
        int? code = int.TryParse(status, CultureInfo.InvariantCulture, out var parsed) ? parsed : null;
        return new(number, end, "", "")
        {
            Event = ms is >= 0 and < 1e9
                ? new RequestFinished(new(method, path), code, ms.Value) { IsAccessLog = true }
                : new UntimedRequest(),
            User = user,
        };
    }

    public static double? Number(string? text) =>
        double.TryParse(text, NumberStyles.Float, CultureInfo.InvariantCulture, out var value) ? value : null;

    public LogEntry? Read(long number, string line)
    {
        if (line.StartsWith(FieldList, StringComparison.Ordinal))
            _fields = line[FieldList.Length..].Split(' ', StringSplitOptions.RemoveEmptyEntries);
        if (line.StartsWith('#'))
            return Directive().IsMatch(line) ? new(number, null, "", "") : null;
        if (_fields.Length > 0 && line.TrimEnd().Split(' ') is var cells && cells.Length == _fields.Length)
            return FromW3C(number, cells);
        if (!line.Contains(" HTTP/", StringComparison.Ordinal) || !line.Contains("] \"", StringComparison.Ordinal))
            return null;

        var found = Combined().Match(line).Groups;
        if (!found[0].Success)
            return null;

        // Envoy gives the start, and milliseconds after the two sizes. nginx gives the end, and seconds where its format puts them.
        var (time, rest) = (clock.Read(found["time"].ValueSpan), found["rest"].Value);
        var envoyMs = found["user"].Success ? null : Number(EnvoyDuration().Match(rest).Groups[1].Value);
        var seconds = NamedSeconds().Match(rest) is { Success: true } named
            ? named
            : BareSeconds().Match(QuotedText().Replace(rest, match => Number(match.Value.Trim('"')) is null ? "-" : match.Value));
        var end = time is { } at ? at with { At = at.At.AddMilliseconds(envoyMs is < 1e9 ? envoyMs.Value : 0) } : time;
        return Of(
            number,
            end,
            found["method"].Value,
            found["path"].Value,
            found["status"].Value,
            envoyMs ?? 1000 * Number(seconds.Groups[1].Value),
            found["user"].Value
        );
    }

    private LogEntry FromW3C(long number, string[] cells)
    {
        string? Cell(string name) => Array.IndexOf(_fields, name) is >= 0 and var at ? cells[at] : null;
        var time = clock.Read($"{Cell("date")} {Cell("time")}".TrimStart());
        return Of(
            number,
            time,
            Cell("cs-method") ?? "",
            Cell("cs-uri-stem") ?? "",
            Cell("sc-status"),
            Number(Cell("time-taken")),
            Cell("cs-username")
        );
    }

    [GeneratedRegex("^#(?:Software|Version|Date|Fields):")]
    private static partial Regex Directive();

    [GeneratedRegex(
        """^(?:[^\["]{0,200}? - (?<user>\S+) )?\[(?<time>[^]]{8,40})\] "(?<method>[A-Z]+) (?<path>\S+) HTTP/[0-9.]+" (?<status>[0-9]{1,3})(?<rest> .*|$)"""
    )]
    private static partial Regex Combined();

    [GeneratedRegex(""" [0-9]+ [0-9]+ ([0-9]+) (?:[0-9]+|-)(?: "|$)""")]
    private static partial Regex EnvoyDuration();

    [GeneratedRegex("""\b(?:rt|request_time)[=:] ?"?([0-9]+\.[0-9]+)""")]
    private static partial Regex NamedSeconds();

    [GeneratedRegex("""[ \[]"?([0-9]+\.[0-9]{3})(?=[\]"]?(?: |$))""")]
    private static partial Regex BareSeconds();

    [GeneratedRegex("\"[^\"]*\"")]
    private static partial Regex QuotedText();

    [GeneratedRegex(@"^\w+://[^/]*")]
    private static partial Regex Origin();
}

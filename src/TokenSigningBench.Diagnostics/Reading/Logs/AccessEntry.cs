using System.Globalization;
using System.Text.RegularExpressions;

namespace TokenSigningBench.Diagnostics.Reading.Logs;

/// <summary>
/// A line of a web server's or a proxy's access log: in a layout of Data/access-logs.yaml, or in W3C's, which names its
/// fields.
/// </summary>
internal sealed partial class AccessEntry(LogClock clock)
{
    private const string FieldList = "#Fields:";

    // No request takes under 100 µs, and next to none over 100 s. So a smaller number is in ms, and a larger one in µs.
    private const int FewestMicroseconds = 100;
    private const int MostMilliseconds = 100_000;

    private string[] _fields = [];
    private AccessLayout? _usual;
    private bool _isInMs;

    /// <summary>The unit in which its times were read, if they have none and could be in another.</summary>
    public string? DoubtfulUnit { get; private set; }

    /// <param name="ms">Null if the log has no request time.</param>
    public static LogEntry Of(
        long number,
        LogTime? end,
        string method,
        string address,
        string? status,
        double? ms,
        string? user = null
    )
    {
        var path = address.StartsWith('/') ? address : Origin().Replace(address, "");
        int? code = int.TryParse(status, CultureInfo.InvariantCulture, out var parsed) ? parsed : null;
        var finished = new RequestFinished(new(method, path), code, ms is >= 0 and < 1e9 ? ms : null)
        {
            IsAccessLog = true,
        };
        return new(number, end, "", "") { Event = finished, User = user };
    }

    public static double? Number(ReadOnlySpan<char> text) =>
        double.TryParse(text, NumberStyles.Float, CultureInfo.InvariantCulture, out var value) ? value : null;

    /// <summary>Finds the unit of whole numbers in a log's first lines.</summary>
    public void Learn(IEnumerable<string> head)
    {
        var found = head.Select(Match).OfType<GroupCollection>().Where(line => line["whole"].Success).ToList();
        var numbers = found.ConvertAll(line => Number(line["whole"].ValueSpan));
        var isInDoubt = numbers.Min() >= FewestMicroseconds && numbers.Max() < MostMilliseconds;
        var isKeycloak = found.Exists(line => line["path"].Value.Contains("/realms/", StringComparison.Ordinal));
        _isInMs = isInDoubt ? isKeycloak : !(numbers.Min() >= FewestMicroseconds);
        DoubtfulUnit =
            !isInDoubt ? null
            : _isInMs ? "milliseconds"
            : "microseconds";
    }

    public LogEntry? Read(long number, string line)
    {
        if (line.StartsWith(FieldList, StringComparison.Ordinal))
            _fields = Cells(line[FieldList.Length..]);

        if (line.StartsWith('#'))
            return Directive().IsMatch(line) ? new(number, null, "", "") : null;

        if (_fields.Length > 0 && Cells(line) is var cells && cells.Length == _fields.Length)
            return FromW3C(number, cells) with { Head = line };

        if (Match(line) is not { } found)
            return null;

        var ms = _usual is null ? null : Ms(found);
        var time = clock.Read(found["time"].ValueSpan);
        var end = _usual?.StampsStart == true && ms < 1e9 ? time?.Plus(ms.Value) : time;
        return Of(
            number,
            end,
            found["method"].Value,
            found["path"].Value,
            found["status"].Value,
            ms,
            found["user"].Value
        ) with
        {
            Head = line,
        };
    }

    private static string[] Cells(string line) => line.Split([' ', '\t'], StringSplitOptions.RemoveEmptyEntries);

    // A log keeps to its layout, so the latest is tried first, unless it is one that any longer line would fit too.
    private GroupCollection? Match(string line)
    {
        if (!QuotedRequest().IsMatch(line))
            return null;

        if (_usual is { HasTime: true } && _usual.Compiled.Match(line) is { Success: true } again)
            return again.Groups;

        (_usual, var match) = AccessLayout
            .All.Select(layout => (layout, layout.Compiled.Match(line)))
            .FirstOrDefault(each => each.Item2.Success);
        return match?.Groups;
    }

    private double? Ms(GroupCollection found) =>
        found["decimals"].Success ? 1000 * found["decimals"].Captures.Max(time => Number(time.ValueSpan))
        : found["whole"].Success ? Number(found["whole"].ValueSpan) / (_isInMs ? 1 : 1000)
        : Number(found["ms"].ValueSpan) ?? (1000 * Number(found["seconds"].ValueSpan));

    private LogEntry FromW3C(long number, string[] cells)
    {
        string? Cell(string name) => Array.IndexOf(_fields, name) is >= 0 and var at ? cells[at] : null;

        // IIS writes whole milliseconds. The format itself, as CloudFront and Tomcat keep to it, has seconds with a
        // fraction.
        var taken = Cell("time-taken");
        var ms = Number(taken) * (taken?.Contains('.', StringComparison.Ordinal) == true ? 1000 : 1);
        var time = clock.Read($"{Cell("date")} {Cell("time")}".TrimStart());
        return Of(
            number,
            time,
            Cell("cs-method") ?? "",
            Cell("cs-uri-stem") ?? Cell("cs-uri") ?? "",
            Cell("sc-status"),
            ms,
            Cell("cs-username")
        );
    }

    [GeneratedRegex("^#(?:Software|Version|Date|Fields):")]
    private static partial Regex Directive();

    [GeneratedRegex(""" HTTP/[0-9.]+\\?["]""")]
    private static partial Regex QuotedRequest();

    [GeneratedRegex(@"^\w+://[^/]*")]
    private static partial Regex Origin();
}

using System.Globalization;
using System.Text.RegularExpressions;

namespace TokenSigningBench.Core.Diagnostics.Reading.Logs;

/// <summary>Tells the first line of an entry, in the text formats of the console logger, Serilog, NLog, log4net and people's own.</summary>
internal static partial class TextEntry
{
    // A template puts the id before the message or in the scopes, which end well before this.
    private const int IdWithin = 600;

    /// <summary>Null unless the line begins with a time or a level.</summary>
    public static LogEntry? Begin(long number, string line, LogClock clock)
    {
        var time = clock.Read(line) ?? SinceStart(line);
        return time is not null || Level().IsMatch(line) ? new(number, time, line, line) : null;
    }

    public static string? RequestIdIn(string text)
    {
        var start = text.AsSpan(0, Math.Min(text.Length, IdWithin));
        foreach (var id in RequestId().EnumerateMatches(start))
        {
            var found = start.Slice(id.Index, id.Length);
            return found[(found.StartsWith("RequestId") ? "RequestId".Length : 0)..].TrimStart(":= \"").ToString();
        }

        return null;
    }

    // log4net's own default gives the milliseconds since the program started.
    private static LogTime? SinceStart(string line)
    {
        if (!Log4NetDefault().IsMatch(line))
            return null;

        var ms = long.Parse(line.AsSpan(0, line.IndexOf(' ', StringComparison.Ordinal)), CultureInfo.InvariantCulture);
        return new(LogTime.NoDate.AddMilliseconds(ms), 1, HasDate: true) { IsOfDay = false };
    }

    [GeneratedRegex(@"^[0-9]{1,11} +\[[^]]{1,60}\] (?:DEBUG|INFO|WARN|ERROR|FATAL) ")]
    private static partial Regex Log4NetDefault();

    // The console's, systemd's, systemd's as journald keeps it, and any level in brackets or capitals.
    [GeneratedRegex(
        @"^(?:(?:trce|dbug|info|warn|fail|crit): |<[0-7]>|[A-Z][\w.]+\[[0-9]+\] |\[(?:VRB|DBG|INF|WRN|ERR|FTL|Information|Warning|Error)\]|\[?(?:TRACE|DEBUG|INFO|WARN|ERROR|FATAL)\b)"
    )]
    private static partial Regex Level();

    // Kestrel's connection and request number, or whatever is labelled as the id.
    [GeneratedRegex(@"0H[0-9A-V]{11}:[0-9A-F]{8}|RequestId""?[:=] ?""?[\w:-]{8,64}")]
    private static partial Regex RequestId();
}

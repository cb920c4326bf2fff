using System.Buffers;
using System.Globalization;
using System.Text.RegularExpressions;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Reading.Logs;

/// <summary>
/// Tells the first line of an entry, in the text formats of the console logger, Serilog, NLog, log4net and people's
/// own.
/// </summary>
internal static partial class TextEntry
{
    // A template puts the id before the message or in the scopes, which end well before this.
    private const int IdWithin = 600;
    private const int LevelWithin = 120;

    private static readonly SearchValues<string> Warnings = SearchValues.Create(
        ["warn", "wrn", "err", "fail:", "crit", "ftl", "fatal", "severe", "emerg", "alert", "<2>", "<3>", "<4>"],
        StringComparison.OrdinalIgnoreCase
    );

    /// <summary>Null unless the line begins with a time or a level.</summary>
    public static LogEntry? Begin(long number, string line, LogClock clock)
    {
        var time = clock.Read(line) ?? SinceStart(line);
        return time is not null || LeadingLevel().IsMatch(line) ? new(number, time, line, line) : null;
    }

    /// <summary>An entry's level, and its text without the time, the level, the category and the scopes.</summary>
    public static (Level Level, string Said) Split(LogEntry entry)
    {
        if (entry.Level is { } known)
            return (known, entry.Text);

        var level = LevelWord().Match(entry.Text, 0, Math.Min(entry.Head.Length, LevelWithin));
        var said = Scopes().Replace(entry.Text[(level.Index + level.Length)..], "");
        var firstLine = said.AsSpan(
            0,
            said.IndexOf('\n', StringComparison.Ordinal) is >= 0 and var end ? end : said.Length
        );
        var bare =
            entry.Category is { } category && firstLine.IndexOf(category) is >= 0 and var at
                ? said[(at + category.Length)..]
                : said;
        return (LevelOf(level.Value), bare);
    }

    /// <summary>A quick look at whether it is a warning or worse.</summary>
    public static bool MayWarn(LogEntry entry) =>
        entry.Level is { } level
            ? level > Level.Information
            : entry.Head.AsSpan(0, Math.Min(entry.Head.Length, LevelWithin)).ContainsAny(Warnings);

    /// <param name="word">A level's name in any logger's spelling, or syslog's number.</param>
    public static Level LevelOf(string? word) =>
        word?.TrimStart('<') switch
        {
            ['W' or 'w' or '4', ..] => Level.Warning,
            ['F' or 'f', _, 'n' or 'N', ..] => Level.Information, // Java's FINE.
            ['E' or 'e' or 'F' or 'f' or 'C' or 'c' or 'S' or 'a' or (>= '0' and <= '3'), ..] => Level.Error,
            _ => Level.Information,
        };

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
    private static partial Regex LeadingLevel();

    [GeneratedRegex(
        """
            ^<[0-7]>
            | \b(?:trce|dbug|info|warn|fail|crit)(?=:)
            | (?<![\w.])(?:VRB|DBG|INF|WRN|ERR|FTL|TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|SEVERE|CRITICAL)\b
            | (?<=[\[|]|[0-9]\x20)(?i:verbose|trace|debug|information|info|notice|warning|warn|error|fatal|critical|crit|alert|emerg)\b
            """,
        RegexOptions.IgnorePatternWhitespace
    )]
    private static partial Regex LevelWord();

    // The console's scopes, and the thread's name in Keycloak.
    [GeneratedRegex(@"^\s*=> .*|(?<=\] )\([^()\n]*[0-9]\)", RegexOptions.Multiline)]
    private static partial Regex Scopes();

    // Kestrel's connection and request number, or whatever is labelled as the id.
    [GeneratedRegex(@"0H[0-9A-V]{11}:[0-9A-F]{8}|RequestId""?[:=] ?""?[\w:-]{8,64}")]
    private static partial Regex RequestId();
}

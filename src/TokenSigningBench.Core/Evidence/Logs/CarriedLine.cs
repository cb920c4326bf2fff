using System.Text.Json;
using System.Text.RegularExpressions;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Evidence.Logs;

/// <summary>A line as its program wrote it, without what Docker, Kubernetes, journald or a terminal put around it.</summary>
/// <param name="Writer">The container or process, if the prefix names one.</param>
internal readonly partial record struct CarriedLine(string Writer, LogTime? Time, string Text)
{
    public static CarriedLine Unwrap(string line)
    {
        var text = line.Contains('\e', StringComparison.Ordinal) ? Colour().Replace(line, "") : line;
        if (text.StartsWith("{\"log\":\"", StringComparison.Ordinal) && FromDockerFile(text) is { } stored)
            return stored;

        if (Prefix().Match(text) is not { Length: > 0 } prefix)
            return new("", null, text);

        return new(prefix.Groups["writer"].Value, LogTime.AtStartOf(prefix.Groups["time"].ValueSpan), text[prefix.Length..]);
    }

    private static CarriedLine? FromDockerFile(string line)
    {
        try
        {
            using var record = JsonDocument.Parse(line);
            var text = record.RootElement.Text("log") ?? "";
            return new("", LogTime.AtStartOf(record.RootElement.Text("time")), Colour().Replace(text, "").TrimEnd('\r', '\n'));
        }
        catch (JsonException)
        {
            return null;
        }
    }

    [GeneratedRegex(@"\e\[[0-9;]*m")]
    private static partial Regex Colour();

    // Compose's "name |" or kubectl's "[pod/name]", then the time of --timestamps or of a CRI file; or journalctl's and syslog's.
    [GeneratedRegex(
        """
            ^(?:
                (?<time>[A-Z][a-z]{2}\x20{1,2}[0-9]{1,2}\x20[0-9:.]{8,15}|[0-9-]{10}T[0-9:.]{8,15}[+-][0-9:]{4,5})\x20(?<writer>[\w.-]+\x20[\w.-]+)\[[0-9]+\]:\x20?
              | (?:(?<writer>[a-z][\w.-]{0,80})\x20+\|\x20?|\[(?<writer>pod/[^]\x20]+)\]\x20?)?
                (?<time>[0-9-]{10}T[0-9:]{8}\.[0-9]{7,9}(?:Z|[+-][0-9:]{5}))(?:\x20std(?:out|err)\x20[FP])?(?:\x20|$)
              | (?<writer>[a-z][\w.-]{0,80})\x20+\|\x20?
              | \[(?<writer>pod/[^]\x20]+)\]\x20?
            )
            """,
        RegexOptions.IgnorePatternWhitespace
    )]
    private static partial Regex Prefix();
}

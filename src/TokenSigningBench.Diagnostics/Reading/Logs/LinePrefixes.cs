using System.Text.RegularExpressions;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Diagnostics.Reading.Logs;

/// <summary>
/// A line as its program wrote it, without what Docker, Kubernetes, journald, grep or a mail program put around it.
/// </summary>
/// <param name="Writer">The container or process, if the prefix names one.</param>
/// <param name="Time">The prefix's own.</param>
internal readonly record struct CarriedLine(long Number, string Writer, LogTime? Time, string Text);

/// <summary>
/// Takes the prefixes off one log's lines. Those of the usual carriers are known. Any other is whatever stands before a
/// time or a level, and is then known on the lines that have neither.
/// </summary>
internal sealed partial class LinePrefixes
{
    private const int MostLearned = 32;

    private const string Start =
        $$"""(?:{{LogClock.Lead}}{{LogClock.Pattern}}|(?:trce|dbug|info|warn|fail|crit):\x20|\{"|(?:time|ts|level)=|[0-9a-f.:]{3,45}\x20-\x20\S+\x20\[[0-9])""";

    private readonly LogClock _clock = new();
    private readonly List<Regex> _learned = [];
    private readonly bool _isNumbered;
    private readonly bool _isPrefixed;

    /// <param name="head">
    /// The first lines. A time in the middle of a line is taken for the line's own only if that is usual there.
    /// </param>
    public LinePrefixes(IReadOnlyList<string> head)
    {
        var numbers = head.Select(line => LineNumber().Match(line))
            .Where(number => number.Success)
            .Select(number => number.Value)
            .ToList();
        _isNumbered =
            numbers.Count > 1
            && numbers.Count >= 0.9 * head.Count(line => line.Length > 2)
            && numbers.Distinct().Count() == numbers.Count;
        // An indented line goes on with a message, which may hold a time or JSON anywhere.
        var starts = head.Select(line => Strip(0, line).Text)
            .Where(text => !text.StartsWith("    ", StringComparison.Ordinal))
            .Select(text => text.TrimStart())
            .Select(text => StartAnywhere().Match(text))
            .Where(start => start.Success)
            .ToList();
        _isPrefixed = 2 * starts.Count(start => start.Groups["prefix"].Length > 0) > starts.Count;
    }

    public CarriedLine Strip(long number, string line)
    {
        var text = line.Contains('\e', StringComparison.Ordinal) ? Colour().Replace(line, "") : line;

        // A web page or a mail program turns spaces into these.
        text = text.Replace('\u00a0', ' ');
        text = _isNumbered ? text[LineNumber().Match(text).Length..] : text;
        text = text.StartsWith('>') ? Quotation().Replace(text, "") : text;
        if (
            text.StartsWith("{\"log\":", StringComparison.Ordinal)
            && JsonMembers.ParseOrNothing(text) is var stored
            && stored.Text("log") is { } inner
        )
        {
            return new(number, "", _clock.Read(stored.Text("time")), Colour().Replace(inner, "").TrimEnd('\r', '\n'));
        }

        var own = _isPrefixed ? Learned(text) : "";
        var carrier = Carrier().Match(text[own.Length..]);
        var writer = own.Length > 0 ? Counter().Replace(own, "") : "";
        return carrier.Length == 0
            ? new(number, writer, null, text[own.Length..])
            : new(
                number,
                writer + carrier.Groups["writer"].Value,
                _clock.Read(carrier.Groups["time"].ValueSpan),
                text[(own.Length + carrier.Length)..]
            );
    }

    private string Learned(string text)
    {
        foreach (var known in _learned)
        {
            if (known.Match(text) is { Success: true } match)
                return match.Value;
        }

        var prefix = Carrier().IsMatch(text) ? "" : StartAnywhere().Match(text).Groups["prefix"].Value;
        if (!string.IsNullOrWhiteSpace(prefix) && _learned.Count < MostLearned)
        {
            var withAnyNumbers = Digits().Replace(Regex.Escape(prefix.TrimEnd()), "[0-9]+");
            var space = char.IsWhiteSpace(prefix[^1]) ? @"\s?" : "";
            _learned.Add(new($"^{withAnyNumbers}{space}"));
        }
        return string.IsNullOrWhiteSpace(prefix) ? "" : prefix;
    }

    [GeneratedRegex(@"\e\[[0-9;]*[mK]")]
    private static partial Regex Colour();

    // grep puts a colon after the number of a line that matches, and a dash after one around it.
    [GeneratedRegex(@"^(?:[\w./\\-]+?\.[a-z]\w*(?:\.[0-9]+)?[:-])?\x20*[0-9]+[:\t-]")]
    private static partial Regex LineNumber();

    [GeneratedRegex("^(?:> ?)+")]
    private static partial Regex Quotation();

    // A sentence or a quotation before a time is a message that names one.
    [GeneratedRegex(
        $@"^(?<prefix>|(?:(?![a-z]\.\x20)[^']){{0,200}}?[\s:|\]>,;=-]){Start}",
        RegexOptions.ExplicitCapture
    )]
    private static partial Regex StartAnywhere();

    [GeneratedRegex("[0-9]+")]
    private static partial Regex Digits();

    // A number that stands alone counts lines or threads, and tells no writer from another.
    [GeneratedRegex(@"(?<![\w.-])[0-9]+(?![\w.-])|\s+")]
    private static partial Regex Counter();

    // Compose's "name |" or kubectl's "[pod/name]", then the time of --timestamps or of a CRI file; or journalctl's and
    // syslog's.
    [GeneratedRegex(
        """
            ^(?:
              (?<time>[A-Z][a-z]{2}\x20{1,2}[0-9]{1,2}\x20[0-9:.]{8,15}|[0-9-]{10}T[0-9:.]{8,15}[+-][0-9:]{4,5})\x20(?<writer>[\w.-]+\x20[\w.-]+)\[[0-9]+\]:\x20?
            | (?<time>[A-Z][a-z]{2}\x20{1,2}[0-9]{1,2}\x20[0-9:]{8})\x20(?<writer>[a-z][\w.-]*\x20[\w.-]+):\x20?
            | (?:(?<writer>[a-z][\w.@-]{0,80})\x20+\|\x20?|\[(?<writer>pod/[^]\x20]+)\]\x20?)?
              (?<time>[0-9-]{10}T[0-9:]{8}\.[0-9]{7,9}(?:Z|[+-][0-9:]{5}))(?:\x20std(?:out|err)\x20[FP])?(?:\x20|$)
            | (?<writer>[a-z][\w.@-]{0,80})\x20+\|\x20?
            | \[(?<writer>pod/[^]\x20]+)\]\x20?
            )
            """,
        RegexOptions.IgnorePatternWhitespace
    )]
    private static partial Regex Carrier();
}

using System.Text;
using System.Text.RegularExpressions;
using TokenSigningBench.Common.Files;

namespace TokenSigningBench.Diagnostics.Reading.Logs;

/// <summary>Joins a log's lines into entries. Each line is judged by itself, so formats may be mixed.</summary>
/// <param name="skip">Told the number of each line that is no part of an entry.</param>
internal sealed partial class LogEntries(
    EntryFormats formats,
    MessageReader messages,
    ThreadDumps dumps,
    Action<long> skip
)
{
    // The rest of a longer statement or stack trace tells nothing more.
    private const int LongestText = 32_768;
    private const int MostWriters = 500;

    private readonly Dictionary<string, Draft> _drafts = [];

    public long LineCount { get; private set; }

    /// <summary>Joining takes about as long as all that follows, so it has a core of its own.</summary>
    public IEnumerable<LogEntry> Read(IEnumerable<string> lines) => Join(lines).ReadAhead().Select(Understand);

    private LogEntry Understand(LogEntry entry)
    {
        var (text, happened) = (entry.Text, entry.Event ?? LogMessages.EventIn(entry.Text));
        return entry with
        {
            Event = happened,
            MayTell = happened switch
            {
                null => TextEntry.MayWarn(entry) || messages.MayTell(text),

                // Serilog writes a request's exception after its one line.
                RequestFinished => text.Contains("Exception", StringComparison.Ordinal)
                    && MessageReader.HasException(text),
                _ => false,
            },
        };
    }

    private IEnumerable<LogEntry> Join(IEnumerable<string> lines)
    {
        Func<string, bool> beginsEntry = text => !char.IsWhiteSpace(text[0]) && formats.Read(0, text) is not null;
        foreach (var read in LogLines.Read(lines, formats))
        {
            // So many prefixes are no containers' names.
            var line =
                _drafts.Count < MostWriters || _drafts.ContainsKey(read.Writer) ? read : read with { Writer = "" };
            LineCount = Math.Max(LineCount, line.Number);
            if (dumps.Take(line.Text, beginsEntry))
                continue;

            var draft = _drafts.GetValueOrDefault(line.Writer) ?? (_drafts[line.Writer] = new());
            if (Begin(line, draft) is { } next)
            {
                // Where every line is there twice, the first of the two has no body.
                var isEcho = draft.AwaitsBodyOf(next);
                if (draft.Finish() is { } entry && !isEcho)
                    yield return entry;
                draft.Begin(next, line);
            }
            else if (draft.IsContinuedBy(line.Text))
            {
                draft.Append(line.Text);
            }
            else if (!draft.TakesAnyLine(line.Text))
            {
                skip(line.Number);
            }
        }

        foreach (
            var entry in _drafts.Values.Select(draft => draft.Finish()).OfType<LogEntry>().OrderBy(entry => entry.Line)
        )
        {
            yield return entry;
        }
    }

    private LogEntry? Begin(CarriedLine line, Draft draft)
    {
        var text = line.Text;
        var entry = draft.AwaitsMessage && char.IsWhiteSpace(text[0]) ? null : formats.Read(line.Number, text);
        if (entry is not null || text.StartsWith("{\"", StringComparison.Ordinal))
            return entry;

        // A template may have nothing but the message, and a pasted exception has no template.
        var isBare = draft.IsContinuedBy(text)
            ? !draft.AwaitsMessage
                && (
                    LogMessages.EventIn(text) is not (null or Unreadable)
                    || (draft.HasStack && ExceptionHeader().IsMatch(text))
                )
            : line.Time is not null
                || LogMessages.MayHaveEvent(text)
                || (!draft.HasHeader && messages.MayTell(text))
                || MessageReader.HasException(text);
        return isBare ? new(line.Number, null, text, text) : null;
    }

    [GeneratedRegex(@"^(?:Unhandled exception\. )?[A-Za-z]+\.[\w.+]*Exception\b")]
    private static partial Regex ExceptionHeader();

    // The console logger ends its header with the category and the event's id, and Duende's templates with the
    // category.
    [GeneratedRegex(@": [\w.+`]+\[[0-9]+\]\s*$|^\[[^]]+\] [A-Z]\w*(?:\.[\w+`]+)+\s*$", RegexOptions.RightToLeft)]
    private static partial Regex HeaderAlone();

    /// <summary>One writer's latest entry, which more lines may follow.</summary>
    private sealed class Draft
    {
        private readonly StringBuilder _more = new();
        private LogEntry? _entry;
        private LogTime? _latest;
        private bool _runsOn;

        /// <summary>Its message is on the lines after the category and its scopes.</summary>
        public bool AwaitsMessage { get; private set; }

        public bool HasStack { get; private set; }

        /// <summary>It is a message of a text log, which may go on over lines of any shape.</summary>
        public bool HasHeader =>
            _entry is { Event: null, Level: null, Time: not null } && !LogMessages.MayHaveEvent(_entry.Text);

        public bool AwaitsBodyOf(LogEntry next) =>
            _runsOn && _more.Length == 0 && _entry?.Text == next.Text && next.Text.EndsWith(']');

        public bool TakesAnyLine(string line)
        {
            var takes = HasHeader && _more.Length < LongestText;
            if (takes)
                Append(line);

            return takes;
        }

        public void Begin(LogEntry entry, CarriedLine line)
        {
            // A carrier's time is often finer than a template's.
            var time = line.Time?.ResolutionMs < entry.Time?.ResolutionMs ? line.Time : entry.Time ?? line.Time;
            time = time?.After(_latest);
            _latest = time ?? _latest;
            _entry = entry with { Time = time, Writer = line.Writer };
            var isText = entry is { Event: null, Level: null };
            _runsOn = isText && RunsOn(line.Text);
            (AwaitsMessage, HasStack) = (isText && line.Text.Length < 300 && HeaderAlone().IsMatch(line.Text), false);
        }

        public bool IsContinuedBy(string line) =>
            _entry is not null
            && !line.StartsWith("{\"", StringComparison.Ordinal)
            && (
                char.IsWhiteSpace(line[0])
                || _runsOn
                || AwaitsMessage
                || line[0] is '{' or '}' or ']'
                || line.Contains("Exception", StringComparison.Ordinal)
            );

        public void Append(string line)
        {
            AwaitsMessage &= line.AsSpan().TrimStart().StartsWith("=>");
            _runsOn |= !char.IsWhiteSpace(line[0]) && RunsOn(line);
            HasStack |= line.AsSpan().TrimStart().StartsWith("at ");
            if (_more.Length < LongestText)
                _more.Append('\n').Append(line);
        }

        public LogEntry? Finish()
        {
            if (_entry is not { } entry)
                return null;

            var text = _more.Length == 0 ? entry.Text : entry.Text + _more.ToString();
            _more.Clear();
            _entry = null;
            return entry with { Text = text, RequestId = entry.RequestId ?? TextEntry.RequestIdIn(text) };
        }

        // A statement and an exception go on without indentation.
        private static bool RunsOn(string line) =>
            line.Contains("DbCommand", StringComparison.Ordinal)
            || line.Contains("Exception", StringComparison.Ordinal);
    }
}

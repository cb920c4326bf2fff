using System.Text;

namespace TokenSigningBench.Core.Evidence.Logs;

/// <summary>Joins a log's lines into entries. Each line is judged by itself, so formats may be mixed.</summary>
/// <param name="skip">Told the number of each line that is no part of an entry.</param>
internal sealed class LogEntries(ErrorFinder errors, Action<long> skip)
{
    // The rest of a longer statement or stack trace tells nothing more.
    private const int LongestText = 32_768;
    private const int MostWriters = 500;

    private readonly Dictionary<string, Draft> _drafts = [];

    public long LineCount { get; private set; }

    public IEnumerable<LogEntry> Read(IEnumerable<string> lines)
    {
        foreach (var line in lines)
        {
            errors.Look(++LineCount, line);
            var carried = CarriedLine.Unwrap(line);
            if (string.IsNullOrWhiteSpace(carried.Text))
                continue;

            var draft = DraftOf(carried.Writer);
            if (Begin(carried, draft) is { } next)
            {
                if (draft.Finish() is { } entry)
                    yield return entry;
                draft.Begin(next, carried);
            }
            else if (draft.IsContinuedBy(carried.Text))
            {
                draft.Append(carried.Text);
            }
            else
            {
                skip(LineCount);
            }
        }

        foreach (var entry in _drafts.Values.Select(draft => draft.Finish()).OfType<LogEntry>())
            yield return entry;
    }

    private LogEntry? Begin(CarriedLine line, Draft draft)
    {
        var text = line.Text;
        if (text.StartsWith("{\"", StringComparison.Ordinal))
            return JsonEntry.Read(LineCount, text);
        if (TextEntry.Begin(LineCount, text.TrimStart()) is { } entry && !draft.AwaitsMessage)
            return entry;

        // A template may have nothing but the message.
        var isBare = draft.IsContinuedBy(text)
            ? !draft.AwaitsMessage && LogMessages.BeginsWithEvent(text.TrimStart())
            : line.Time is not null || LogMessages.MayHaveEvent(text);
        return isBare || (draft.AwaitsMessage && !char.IsWhiteSpace(text[0]))
            ? TextEntry.Begin(LineCount, text) ?? new(LineCount, null, text, text)
            : null;
    }

    private Draft DraftOf(string writer)
    {
        if (_drafts.TryGetValue(writer, out var draft))
            return draft;
        return _drafts.Count < MostWriters
            ? _drafts[writer] = new()
            : throw new InputException(
                $"It mixes the lines of more than {MostWriters} containers, which is the limit. Give the login server's alone."
            );
    }

    /// <summary>One writer's latest entry, which more lines may follow.</summary>
    private sealed class Draft
    {
        private readonly StringBuilder _more = new();
        private LogEntry? _entry;
        private LogTime? _latest;
        private bool _runsOn;

        /// <summary>The console logger puts the message on the lines after the category and its scopes.</summary>
        public bool AwaitsMessage { get; private set; }

        public void Begin(LogEntry entry, CarriedLine line)
        {
            // A carrier's time is often finer than a template's.
            var time = line.Time?.ResolutionMs < entry.Time?.ResolutionMs ? line.Time : entry.Time ?? line.Time;
            time = time?.After(_latest);
            _latest = time ?? _latest;
            _entry = entry with { Time = time, Writer = line.Writer };
            _runsOn = !line.Text.StartsWith('{') && RunsOn(line.Text);
            AwaitsMessage = line.Text is [.., >= '0' and <= '9', ']'] && line.Text.Contains(": ", StringComparison.Ordinal);
        }

        public bool IsContinuedBy(string line) =>
            _entry is not null
            && !line.StartsWith("{\"", StringComparison.Ordinal)
            && (
                char.IsWhiteSpace(line[0])
                || _runsOn
                || line[0] is '{' or '}' or ']'
                || line.Contains("Exception", StringComparison.Ordinal)
            );

        public void Append(string line)
        {
            AwaitsMessage &= line.AsSpan().TrimStart().StartsWith("=>");
            _runsOn |= !char.IsWhiteSpace(line[0]) && RunsOn(line);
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
            line.Contains("DbCommand", StringComparison.Ordinal) || line.Contains("Exception", StringComparison.Ordinal);
    }
}

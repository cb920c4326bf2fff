namespace TokenSigningBench.Diagnostics.Reading.Logs;

/// <summary>Tells an entry that a second sink, or an overlap of two files, gave us again.</summary>
internal sealed class RepeatedEntries
{
    private const int Remembered = 20_000;

    // With the number of the file that had it first.
    private Dictionary<Key, int> _recent = [];
    private Dictionary<Key, int> _older = [];
    private int _file;
    private long _ends;
    private long _repeatedEnds;

    public void NextFile() => (_file, _ends, _repeatedEnds) = (_file + 1, 0, 0);

    public bool IsRepeat(LogEntry entry)
    {
        if (entry is { Event: null, MayTell: false })
            return false;

        if (_recent.Count == Remembered)
        {
            (_older, _recent) = (_recent, _older);
            _recent.Clear();
        }

        var content =
            entry.Text.Length > 0
                ? entry.Text.GetHashCode(StringComparison.Ordinal)
                : HashCode.Combine(entry.Head, entry.Event);
        var key = new Key(entry.Time?.At.UtcTicks ?? 0, HashCode.Combine(entry.Writer, entry.RequestId), content);
        var isSeen = _older.TryGetValue(key, out var file) || _recent.TryGetValue(key, out file);
        if (!isSeen)
            _recent[key] = _file;
        else if (file != _file && entry.Time is not null)
            return true;

        if (entry.Event is RequestFinished && CannotRecur(entry))
            (_ends, _repeatedEnds) = (_ends + 1, _repeatedEnds + (isSeen ? 1 : 0));

        if (!isSeen || CannotRecur(entry))
            return isSeen;

        // In a log that has everything twice, such an entry is there an even number of times.
        return _repeatedEnds > _ends / 3 && (_recent.Remove(key) || _older.Remove(key));
    }

    // A loop's quick statements, and requests that arrive together, can truly be alike.
    private static bool CannotRecur(LogEntry entry) =>
        entry.Event switch
        {
            RequestFinished { IsAccessLog: true } => false,
            RequestFinished or RequestStarted => (entry.RequestId is not null && entry.Time is not null)
                || entry.Time?.ResolutionMs == 1,
            QueryRan query => query.Ms > 2 * entry.Time?.ResolutionMs,
            CallEnded => entry.Time is not null,
            _ => false,
        };

    // Hashes alone, as strings that are kept this long make the collector the slowest part of reading.
    private readonly record struct Key(long Ticks, int Origin, int Content);
}

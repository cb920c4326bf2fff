namespace TokenSigningBench.Audit.Inputs.Tables;

/// <summary>
/// Reads one table's rows. Without a header, only the end shows whether it was a table of hashes, so the rows that have
/// none are held back until then.
/// </summary>
public sealed class Table(InputContents contents)
{
    private readonly List<long> _firstUnreadLines = [];
    private long _unread;
    private bool _isOfPasswords;

    public long Counted { get; private set; }

    /// <param name="line">Null where the container has no lines.</param>
    /// <param name="mayBeProse">It is not to be held against the table if it has no hash.</param>
    public void Add(Row row, long? line, bool mayBeProse = false)
    {
        var outcome = RowReader.Read(row, contents);
        _isOfPasswords |= outcome is RowOutcome.Counted or RowOutcome.Unread;
        if (outcome == RowOutcome.Counted)
            Counted++;
        if (outcome is RowOutcome.Counted or RowOutcome.Other || mayBeProse)
            return;

        _unread++;
        if (line is { } number && _firstUnreadLines.Count < InputContents.LinesShown)
            _firstUnreadLines.Add(number);
    }

    /// <summary>What stood above a header was a title.</summary>
    public void ForgetUnread()
    {
        _unread = 0;
        _firstUnreadLines.Clear();
    }

    public void ReportUnread()
    {
        if (_isOfPasswords)
            contents.AddUnread(_unread, _firstUnreadLines);
    }
}

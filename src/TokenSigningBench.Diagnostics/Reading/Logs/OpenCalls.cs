using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Reading.Logs;

/// <summary>Pairs HttpClient's lines: the first has the address, and the last has the time.</summary>
internal sealed class OpenCalls
{
    // A call that fails has no last line, so the oldest are given up.
    private const int MostOpen = 50;

    private readonly List<Call> _open = [];
    private bool _hasOuterLines;

    /// <summary>The statement or the call whose end an entry reports.</summary>
    public Work? WorkIn(LogEntry entry)
    {
        if (entry.Event is CallStarted call)
            Start(call, entry);

        return entry.Event switch
        {
            QueryRan query => new(query.Sql, null, query.Ms, entry.Line, entry.Time),
            CallEnded ended => End(ended, entry),
            _ => null,
        };
    }

    private void Start(CallStarted call, LogEntry entry)
    {
        _hasOuterLines |= call.IsOuter;
        if (call.IsOuter != _hasOuterLines)
            return;

        if (_open.Count == MostOpen)
            _open.RemoveAt(0);
        _open.Add(new(Spans.Target(call.Url), entry.Category, entry.Time));
    }

    // Null for the inner pair of a call whose outer pair is logged too.
    private Work? End(CallEnded call, LogEntry entry)
    {
        if (call.IsOuter != _hasOuterLines)
            return null;

        // The category names the client. Calls of one client may end in any order, and only a fine clock tells which
        // this is.
        var client = entry.Category;
        var began = entry.Time?.At.AddMilliseconds(-call.Ms);
        var candidates = _open.FindAll(open => open.Client == client);
        var nearest = candidates.MinBy(open => (open.Time?.At - began)?.Duration());
        var isKnown = entry.Time?.ResolutionMs == 1 || candidates.TrueForAll(open => open.Target == nearest?.Target);
        if (nearest is not null)
            _open.Remove(nearest);
        if (!isKnown)
            _open.RemoveAll(open => open.Client == client);
        return new(null, isKnown ? nearest?.Target : null, call.Ms, entry.Line, entry.Time);
    }

    private sealed record Call(string? Target, string? Client, LogTime? Time);
}

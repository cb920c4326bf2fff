using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Inputs.Logs;

/// <summary>Pairs HttpClient's lines: the first has the address, and the last has the time.</summary>
internal sealed class OpenCalls
{
    // A call that fails has no last line, so what is still open after this many others have ended is given up.
    private const int MostOutlived = 50;

    private bool _hasOuterLines;
    private string? _target;
    private int _open;
    private int _endedSinceNone;

    public void Start(CallStarted call)
    {
        _hasOuterLines |= call.IsOuter;
        if (call.IsOuter != _hasOuterLines)
            return;

        // Calls to different addresses may end in any order.
        var target = Spans.Target(call.Url);
        _target = _open++ == 0 || target == _target ? target : null;
    }

    /// <summary>Null for the inner pair of a call whose outer pair is logged too.</summary>
    public Work? End(CallEnded call, LogEntry entry)
    {
        if (call.IsOuter != _hasOuterLines)
            return null;

        var work = new Work(null, _open > 0 ? _target : null, call.Ms, entry.Line, entry.Time);
        if (--_open <= 0 || ++_endedSinceNone > MostOutlived)
            (_open, _endedSinceNone) = (0, 0);
        return work;
    }
}

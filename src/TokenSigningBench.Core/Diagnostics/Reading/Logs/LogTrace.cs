using TokenSigningBench.Core.Diagnostics.Model;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Diagnostics.Reading.Logs;

/// <summary>Gathers a whole log's entries into a trace.</summary>
internal sealed class LogTrace(LoginEndpoints endpoints)
{
    // Up to here a file is lines that someone picked, and not a server's whole log.
    private const int LongestExcerpt = 100;

    private const double LeastGapMs = 1000;

    private readonly LoginSample _sample = new(endpoints);
    private readonly Dictionary<string, RequestLedger> _ledgers = [];
    private readonly LogAdvice _advice = new();
    private readonly LongestGaps _inLogins = new();
    private readonly LongestGaps _anywhere = new();
    private readonly Dictionary<string, LogEntry> _latestTimed = [];
    private long _timedEntries;
    private long _untimedRequests;
    private long _entangled;
    private long _lateHeartbeats;
    private double _longestHeartbeatMs;
    private bool _hasWork;
    private bool _hasDates;
    private bool _lacksStatus;

    public LooseWork Loose { get; } = new();

    public bool ShowsWork => _hasWork || _advice.HasRequests || _lateHeartbeats > 0;

    public bool ShowsTime => ShowsWork || _anywhere.Gaps.Count > 0;

    public void Add(LogEntry entry)
    {
        var happened = entry.Event;
        MeasureGap(entry);
        _advice.See(entry);
        _hasWork |= happened is QueryRan or CallEnded;
        _hasDates |= entry.Time is { HasDate: true };
        _lacksStatus |= happened is RequestFinished { Status: null };
        _untimedRequests += happened is UntimedRequest ? 1 : 0;
        if (happened is HeartbeatLate late)
            (_lateHeartbeats, _longestHeartbeatMs) = (_lateHeartbeats + 1, Math.Max(_longestHeartbeatMs, late.Ms));

        // What was open when a server stopped never ends.
        if (happened is ServerStarted)
        {
            _sample.ServerStarted();
            _ledgers.Remove(entry.Writer, out var stopped);
            stopped?.Close();
        }

        if (!_ledgers.TryGetValue(entry.Writer, out var ledger))
            _ledgers[entry.Writer] = ledger = new(this);
        ledger.Add(entry);
    }

    /// <param name="started">Null if the log does not tell which request it was.</param>
    /// <param name="status">Null if the log does not tell.</param>
    public void Ended(RequestStarted? started, OpenRequest request, double ms, Outcome outcome, int? status, LogTime? time)
    {
        if (started is null)
        {
            _sample.LostRequests++;
            return;
        }

        var reported = new ReportedRequest(
            started.Method,
            started.Path,
            time?.At.AddMilliseconds(-ms),
            ms,
            status,
            () => request.Parts(ms, isRunning: outcome == Outcome.Running)
        )
        {
            Outcome = outcome,
            HasTimeOfDay = time?.IsOfDay == true,
            ClockStepMs = time?.ResolutionMs ?? 0,
        };
        if (!_sample.Add(reported))
            return;

        _entangled += request.Work.Exists(work => work.Basis == Basis.Suspected) ? 1 : 0;
        request.Gaps.ForEach(_inLogins.Offer);
    }

    public Trace Finish(Coverage coverage)
    {
        foreach (var ledger in _ledgers.Values)
            ledger.Close();

        _sample.LostRequests += _sample.Requests > 0 ? _untimedRequests : 0;
        var hasLogins = _sample.Requests > 0;
        coverage = coverage.WithDoubt(_lacksStatus, "The log has no status codes, so a login that failed looks like any other.");
        var kind = _advice.IsAccessLog ? EvidenceKind.AccessLog : EvidenceKind.Log;
        return _sample.ToTrace(kind, coverage with { Notes = [.. coverage.Notes, .. Notes()] }) with
        {
            HasDates = _hasDates,
            Clues = [.. Clues(hasLogins)],
            Gaps = (hasLogins ? _inLogins : _anywhere).Gaps,
            NextStep = _advice.NextStep(hasLogins),
            Server = _advice.Server,
        };
    }

    private IEnumerable<string> Notes()
    {
        if (_entangled > 0)
            yield return $"{Format.Count(_entangled, "login request")} overlapped others, so the queries and calls made meanwhile cannot be attributed.";
        if (_entangled + _sample.LostRequests > 0)
            yield return "Log each request's id: IncludeScopes for the console, or RequestId in your template.";
    }

    private IEnumerable<Clue> Clues(bool hasLogins)
    {
        var loose = Loose.ToSpans();
        foreach (var span in loose)
        {
            var what = span.Kind == SpanKind.Query ? "database work" : "a call to another service";
            yield return new(
                span with
                {
                    Basis = Basis.Suspected,
                },
                $"The log does not show which request waits for it, but it has {Format.Time(span.Ms)} of {what}"
            );
        }

        // A paused virtual machine or a long collection delays the heartbeat too, so the warning proves nothing.
        if (_lateHeartbeats > 0)
        {
            yield return new(
                new(SpanKind.Starved, 0, _longestHeartbeatMs) { Basis = Basis.Suspected },
                $"Kestrel warned {Format.Count(_lateHeartbeats, "time")} that its thread pool may be starved: its heartbeat took up to {Format.Time(_longestHeartbeatMs)}"
            );
        }

        // In a few lines that someone picked, the longest gap is all that shows, unless a query or a call is that very gap.
        if (
            !hasLogins
            && _untimedRequests == 0
            && _timedEntries <= LongestExcerpt
            && _anywhere.Gaps is [{ Ms: >= LeastGapMs } gap, ..]
            && !loose.Exists(span => span.Ms > gap.Ms / 2)
        )
        {
            static string Line(long number, string? category) => category is null ? $"line {number}" : $"line {number} ({category})";
            yield return new(
                new(SpanKind.Framework, 0, gap.Ms, $"between {Line(gap.FromLine, gap.FromCategory)} and {Line(gap.ToLine, gap.ToCategory)}")
                {
                    Basis = Basis.Suspected,
                },
                $"These lines cannot tell the cause. Their longest gap is {Format.Time(gap.Ms)}"
            );
        }
    }

    private void MeasureGap(LogEntry entry)
    {
        if (entry.Time is not { } now)
            return;

        _timedEntries++;
        if (_latestTimed.GetValueOrDefault(entry.Writer) is { Time: { } before } previous && before.HasDate == now.HasDate)
        {
            var ms = (now.At - before.At).TotalMilliseconds;
            var isInRequest = entry.RequestId is not null && entry.RequestId == previous.RequestId;
            if (_anywhere.WouldKeep(ms))
                _anywhere.Offer(new(ms, previous.Line, previous.Category, entry.Line, entry.Category, isInRequest));
        }

        _latestTimed[entry.Writer] = entry;
    }
}

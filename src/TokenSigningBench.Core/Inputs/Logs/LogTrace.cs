using TokenSigningBench.Core.Text;
using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Inputs.Logs;

/// <summary>Gathers a whole log's entries into a trace.</summary>
internal sealed class LogTrace
{
    private const string LogRequests =
        "To see requests, set Logging:LogLevel:Microsoft.AspNetCore.Hosting to Information; or run tsb diagnose --pid ID while people log in.";

    private const string LogWork =
        "Run tsb diagnose --pid ID while people log in; or set Logging:LogLevel to Information for "
        + "Microsoft.EntityFrameworkCore.Database.Command and System.Net.Http.HttpClient.";

    private const string Attach = "A log shows no more than this: run tsb diagnose --pid ID while people log in.";

    // Up to here a file is lines that someone picked, and not a server's whole log.
    private const int LongestExcerpt = 100;
    private const int MostHeartbeats = 100_000;

    private readonly LoginEndpoints _endpoints = new([]);
    private readonly RequestSample _sample;
    private readonly Dictionary<string, RequestLedger> _ledgers = [];
    private readonly LongestGaps _inLogins = new();
    private readonly LongestGaps _anywhere = new();
    private readonly List<double> _lateHeartbeatsMs = [];
    private readonly Dictionary<string, LogEntry> _latestTimed = [];
    private long _timedEntries;
    private long _entangled;
    private long _unknown;
    private bool _hasWork;

    public LogTrace() => _sample = new(_endpoints);

    public LooseWork Loose { get; } = new();

    public bool ShowsTime => _hasWork || _sample.LoginRequests + _lateHeartbeatsMs.Count + _anywhere.Gaps.Count > 0;

    public bool IsLogin(RequestStarted request) => _endpoints.Includes(request.Path);

    public void Add(LogEntry entry, LogEvent? happened)
    {
        MeasureGap(entry);
        _hasWork |= happened is QueryRan or CallEnded;
        if (happened is HeartbeatLate late && _lateHeartbeatsMs.Count < MostHeartbeats)
            _lateHeartbeatsMs.Add(late.Ms);

        // What was open when a server stopped never ends.
        if (happened is ServerStarted)
        {
            _sample.ServerStarted();
            _ledgers.Remove(entry.Writer, out var stopped);
            stopped?.Close();
        }

        if (!_ledgers.TryGetValue(entry.Writer, out var ledger))
            _ledgers[entry.Writer] = ledger = new(this);
        ledger.Add(entry, happened);
    }

    /// <param name="started">Null if the log does not tell which request it was.</param>
    public void Ended(RequestStarted? started, OpenRequest request, RequestFinished finished, LogTime? time)
    {
        if (started is null)
        {
            _unknown++;
            return;
        }

        var reported = new ReportedRequest(
            started.Method,
            started.Path,
            time?.At.AddMilliseconds(-finished.Ms),
            finished.Ms,
            finished.Status
        )
        {
            HasTimeOfDay = time?.IsOfDay == true,
            AtOnce = request.AtOnce,
            IsEntangled = request.IsEntangled,
        };
        var before = _sample.LoginRequests;
        _sample.Add(reported, () => request.Parts(finished.Ms));
        if (_sample.LoginRequests == before)
            return;

        _entangled += request.IsEntangled ? 1 : 0;
        request.Gaps.ForEach(_inLogins.Offer);
    }

    public Trace Finish(string source)
    {
        foreach (var ledger in _ledgers.Values)
            ledger.Close();

        var hasLogins = _sample.LoginRequests > 0;
        var trace = _sample.ToTrace(source, visible: new HashSet<SpanKind>()) with
        {
            Kind = EvidenceKind.Log,
            Loose = Loose.ToSpans(),
            Gaps = [.. (hasLogins ? _inLogins : _anywhere).Gaps.Select(gap => gap with { IsInExcerpt = _timedEntries <= LongestExcerpt })],
            LateHeartbeatsMs = _lateHeartbeatsMs,
            NextStep = hasLogins ? (_hasWork ? Attach : LogWork) : LogRequests,
        };
        return trace with { Notes = [.. trace.Notes, .. Doubts()] };
    }

    private IEnumerable<string> Doubts()
    {
        if (_entangled > 0)
            yield return $"{Format.Count(_entangled, "login request")} overlapped others, so the queries and calls made meanwhile cannot be attributed.";
        if (_unknown > 0)
            yield return $"{Format.Count(_unknown, "request")} ended on a line that does not say which it was, and cannot be attributed.";
        if (_entangled + _unknown > 0)
            yield return "Log each request's id: IncludeScopes for the console, or RequestId in your template.";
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

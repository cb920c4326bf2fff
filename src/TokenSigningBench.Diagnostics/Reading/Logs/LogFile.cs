using TokenSigningBench.Client;
using TokenSigningBench.Diagnostics.Counting;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Reading.Logs;

/// <summary>Takes one log's entries, and hands its requests and messages on to be counted.</summary>
/// <param name="tallyOf">
/// A proxy's lines and an application's may show the same logins, so each kind has its own.
/// </param>
internal sealed class LogFile(string name, Recordings recordings, Func<EvidenceKind, Tally> tallyOf)
{
    private readonly Dictionary<string, RequestLedger> _ledgers = [];
    private readonly Dictionary<string, LogEntry> _latestTimed = [];
    private readonly LongestGaps _inLogins = new();
    private readonly LongestGaps _anywhere = new();
    private bool _hasLogins;

    public LooseWork Loose { get; } = new();

    /// <summary>That of its requests.</summary>
    public EvidenceKind Kind { get; private set; } = EvidenceKind.Log;

    /// <summary>How many login requests overlapped others, in a log with no ids.</summary>
    public long Overlapping { get; private set; }

    public bool HasRequests { get; private set; }

    public IReadOnlyList<Gap> Gaps => (HasRequests ? _inLogins : _anywhere).Gaps;

    public void Add(LogEntry entry)
    {
        if (entry.MayTell)
        {
            var (level, said) = TextEntry.Split(entry);
            entry = entry with
            {
                Message = recordings.Hear(level, entry.Category, said, entry.Time?.At, new(name, entry.Line)),
            };
        }

        if (!HasRequests)
            MeasureGap(entry);

        if (entry is { Event: ServerStarted or ServerStopping, Time.At: var at })
            recordings.Messages.Add(new ServerChange(at, IsStop: entry.Event is ServerStopping));

        // What was open when a server stopped never ends.
        if (entry.Event is ServerStarted)
        {
            _ledgers.Remove(entry.Writer, out var stopped);
            stopped?.Close();
            tallyOf(Kind).ServerStarted();
        }

        if (!_ledgers.TryGetValue(entry.Writer, out var ledger))
            _ledgers[entry.Writer] = ledger = new(this);

        ledger.Add(entry);
    }

    /// <param name="outcome">Where the log says more than the status does.</param>
    public void Add(OpenRequest request, RequestFinished finished, LogTime? end, Outcome? outcome = null)
    {
        Kind =
            !finished.IsAccessLog ? EvidenceKind.Log
            : _hasLogins ? Kind
            : EvidenceKind.AccessLog;
        HasRequests = true;
        var tally = tallyOf(finished.IsAccessLog ? EvidenceKind.AccessLog : EvidenceKind.Log);
        if ((finished.Request ?? request.Started) is not { } started)
        {
            tally.LostRequests++;
            return;
        }

        var ms = finished.Ms;
        var start = request.StartedAt is { ResolutionMs: 1 } began ? began.At : end?.At.AddMilliseconds(-ms ?? 0);
        var read = new Request(started.Method, started.Path, start, ms, finished.Status)
        {
            // A 5xx is a failure anyway. A request that threw is one whatever its status.
            Outcome = request.HasThrown && !Statuses.IsFault(finished.Status) ? Outcome.Failed : outcome,
            Grant = request.Grant,
            UnderWay = request.UnderWay,
            Messages = request.Messages,
            Parts = () => ms is { } known ? request.Parts(known, name) : [],
            HasTimeOfDay = end?.IsOfDay == true,
        };
        if (!tally.Add(read))
            return;

        _hasLogins = true;
        recordings.Messages.Tie(request.Messages);
        Overlapping += request.Work.Exists(work => work.Basis == Basis.Suspected) ? 1 : 0;
        if (ms is not null && outcome is null)
            request.Gaps.ForEach(_inLogins.Offer);
    }

    public void Close()
    {
        foreach (var ledger in _ledgers.Values)
            ledger.Close();
    }

    private void MeasureGap(LogEntry entry)
    {
        if (entry.Time is not { } now)
            return;

        if (
            _latestTimed.GetValueOrDefault(entry.Writer) is { Time: { } before } previous
            && before.HasDate == now.HasDate
        )
        {
            var ms = (now.At - before.At).TotalMilliseconds;
            var isInRequest = entry.RequestId is not null && entry.RequestId == previous.RequestId;
            if (_anywhere.WouldKeep(ms))
                _anywhere.Offer(new(ms, previous.Line, previous.Category, entry.Line, entry.Category, isInRequest));
        }

        _latestTimed[entry.Writer] = entry;
    }
}

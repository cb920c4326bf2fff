using TokenSigningBench.Client;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Reading.Logs;

/// <summary>
/// Gives one writer's entries to their requests: by id; with no id, to the requests under way; and where only requests'
/// ends are logged, by time.
/// </summary>
internal sealed class RequestLedger(LogFile log)
{
    private const int MostOpen = 10_000;
    private const int MostUnclaimed = 1000;

    // With no ids, a request that outlives this many others is a socket or hangs, and the work that is logged is not
    // its own.
    private const int MostOutlived = 200;

    private static readonly TimeSpan Longest = TimeSpan.FromMinutes(2);

    private readonly Dictionary<string, OpenRequest> _byId = [];
    private readonly List<OpenRequest> _nameless = [];
    private readonly List<Work> _unclaimed = [];
    private readonly OpenCalls _calls = new();
    private readonly List<LogEntry> _unheard = [];
    private readonly InvokedRequests _invoked = new(log);
    private LogEntry? _startless;
    private bool _logsStarts;
    private bool _startsHaveIds;
    private bool _hasGuessed;
    private long _ended;
    private DateTimeOffset? _latestEnd;
    private LogEntry? _latest;

    public void Add(LogEntry entry)
    {
        var happened = entry.Event;
        _latest = entry.Time is null ? _latest : entry;
        // Within one tick of the clock, a sorted or merged log may have a request's last line before its first.
        if (
            happened is RequestStarted
            && _startless is { Event: RequestFinished early } last
            && Equals(early.Request, happened)
        )
        {
            _startless = null;
            if (last.Time == entry.Time && last.RequestId == entry.RequestId && early.Ms <= entry.Time?.ResolutionMs)
                return;
        }

        if (happened is RequestStarted)
            (_logsStarts, _startsHaveIds) = (true, entry.RequestId is not null);
        if (happened is RequestFinished { IsSummary: true } && _logsStarts)
            (entry, happened) = (entry with { Event = null }, null);

        if (happened is RequestFinished or RequestStarted)
            _invoked.Forget();
        else if (!_logsStarts && _ended == 0)
            _invoked.Add(entry);

        // A proxy's line is a request of its own. Some messages name their request though the template does not.
        if (happened is RequestFinished { IsAccessLog: true } && entry.RequestId is null)
            AddByTime(entry);
        else if (entry.RequestId is { } id && (_startsHaveIds || !_logsStarts))
            AddById(id, entry);
        else if (_logsStarts)
            AddByOrder(entry);
        else
            AddByTime(entry);
    }

    /// <summary>No more entries follow.</summary>
    public void Close()
    {
        _invoked.Close();
        _unclaimed.ForEach(log.Loose.Add);
        foreach (var request in _byId.Values.Concat(_nameless))
            GiveUp(request);
    }

    private void AddById(string id, LogEntry entry)
    {
        if (!_byId.TryGetValue(id, out var request))
            _byId[id] = request = new(_ended);
        request.See(entry, request.Calls.WorkIn(entry));
        if (entry.Event is RequestStarted started)
            Begin(request, started, entry);
        else if (entry.Event is RequestFinished finished && _byId.Remove(id))
            End(request, finished, entry);

        foreach (
            var oldest in _byId.Count > MostOpen
                ? _byId.OrderBy(open => open.Value.Number).Take(MostOpen / 2).ToList()
                : []
        )
        {
            _byId.Remove(oldest.Key);
            GiveUp(oldest.Value);
        }
    }

    private void AddByOrder(LogEntry entry)
    {
        if (entry.Event is RequestStarted started)
        {
            _nameless.Add(new(_ended));
            Begin(_nameless[^1], started, entry);
            _nameless[^1].See(entry);
            if (_nameless.Count > MostOpen / 10)
            {
                GiveUp(_nameless[0]);
                _nameless.RemoveAt(0);
            }
        }
        else if (entry.Event is RequestFinished finished)
        {
            var began = entry.Time?.At.AddMilliseconds(-finished.Ms ?? 0);
            var candidates = finished.Request is null
                ? Active()
                : _nameless.FindAll(open => open.Started == finished.Request);
            var request = candidates.MinBy(open => (open.StartedAt?.At - began)?.Duration()) ?? new(_ended);

            // An old server's last line does not say which of several requests it ends. After one guess, the others
            // that are still open are in doubt too, until none is left.
            _hasGuessed =
                finished.Request is null && (_hasGuessed || candidates.Exists(open => open.Started != request.Started));
            _nameless.Remove(request);
            request.See(entry);
            request.Started = _hasGuessed ? null : request.Started;
            _hasGuessed &= candidates.Count > 1;
            End(request, finished, entry);
        }
        else
        {
            Share(entry);
        }
    }

    private List<OpenRequest> Active() => _nameless.FindAll(open => _ended - open.Number <= MostOutlived);

    // Work while no request is under way is a background job's.
    private void Share(LogEntry entry)
    {
        var (work, active) = (_calls.WorkIn(entry), Active());
        if (active is [var only])
        {
            only.See(entry, work);
            return;
        }

        foreach (var request in active)
        {
            request.LoseTrack();
            if (work is not null)
                request.Add(work with { Basis = Basis.Suspected });
        }
    }

    private void AddByTime(LogEntry entry)
    {
        if (_calls.WorkIn(entry) is { } work)
            _unclaimed.Add(work);
        if (_unclaimed.Count > MostUnclaimed)
        {
            _unclaimed.ForEach(log.Loose.Add);
            _unclaimed.Clear();
        }

        if (entry.Message is not null || (entry.Event is null && MessageReader.GrantIn(entry.Text) is not null))
            _unheard.Add(entry);

        if (_unheard.Count > MostUnclaimed)
            _unheard.Clear();

        if (entry.Event is not RequestFinished finished)
            return;

        var slackMs = entry.Time?.ResolutionMs ?? 0;
        var start = entry.Time?.At.AddMilliseconds(-finished.Ms ?? 0);
        var basis = _latestEnd > start?.AddMilliseconds(slackMs) ? Basis.Suspected : Basis.Estimated;
        var request = new OpenRequest(_ended);
        // With no clock, nothing is known to come before it.
        bool IsBefore(LogTime? time, double marginMs) => time?.At.AddMilliseconds(marginMs) < start;
        bool Fits(Work each) => each.Ms <= finished.Ms + 1 && !IsBefore(each.Ended, slackMs + 1 - each.Ms);
        foreach (var each in _unclaimed.Where(Fits))
            request.Add(each with { Basis = basis });

        // What was said while several requests were under way is matched with them later, by its time.
        foreach (
            var said in _unheard.Where(each =>
                ReferenceEquals(each, entry) || (basis != Basis.Suspected && !IsBefore(each.Time, slackMs))
            )
        )
        {
            request.Hear(said);
        }

        _unheard.Clear();

        // What does not fit may be that of a longer request, which ends later.
        _unclaimed.RemoveAll(each => Fits(each) || entry.Time?.At - each.Ended?.At > Longest);
        _latestEnd = entry.Time?.At;
        End(request, finished, entry);
    }

    private void Begin(OpenRequest request, RequestStarted started, LogEntry entry)
    {
        (request.Started, request.StartedAt) = (started, entry.Time);
        if (entry.Time is null)
            request.UnderWay = _byId.Values.Concat(_nameless).Take(MostOutlived).Count(open => open.Started == started);
    }

    private void End(OpenRequest request, RequestFinished finished, LogEntry entry)
    {
        _ended++;
        _startless = request.Started is null && !finished.IsAccessLog ? entry : _startless;
        log.Add(request, finished, entry.Time);
    }

    // It has run at least until the writer's latest line.
    private void GiveUp(OpenRequest request)
    {
        if (request.Started is null)
        {
            request.Work.ForEach(log.Loose.Add);
            return;
        }

        if (_latest is not null)
            request.See(new(_latest.Line, _latest.Time, _latest.Head, ""));
        var ms = Math.Max(
            (_latest?.Time?.At - request.StartedAt?.At)?.TotalMilliseconds ?? 0,
            request.Work.Sum(work => work.Basis == Basis.Measured ? work.Ms : 0)
        );
        log.Add(request, new(request.Started, Status: null, ms), request.StartedAt?.Plus(ms), Outcome.Unended);
    }
}

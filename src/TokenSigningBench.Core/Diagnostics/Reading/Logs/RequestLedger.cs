using TokenSigningBench.Core.Diagnostics.Model;

namespace TokenSigningBench.Core.Diagnostics.Reading.Logs;

/// <summary>
/// Gives one writer's entries to their requests: by id; with no id, to the requests under way; and where only requests' ends
/// are logged, by time.
/// </summary>
internal sealed class RequestLedger(LogTrace log)
{
    private const int MostOpen = 10_000;
    private const int MostUnclaimed = 1000;

    // With no ids, a request that outlives this many others is a socket or hangs, and the work that is logged is not its own.
    private const int MostOutlived = 200;

    private static readonly TimeSpan Longest = TimeSpan.FromMinutes(2);

    private readonly Dictionary<string, OpenRequest> _byId = [];
    private readonly List<OpenRequest> _nameless = [];
    private readonly List<Work> _unclaimed = [];
    private readonly OpenCalls _calls = new();
    private readonly ImpliedRequests _implied = new(log);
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
        if (happened is RequestStarted)
            (_logsStarts, _startsHaveIds) = (true, entry.RequestId is not null);
        if (happened is RequestFinished { IsSummary: true } && _logsStarts)
            (entry, happened) = (entry with { Event = null }, null);

        // A line for the whole request makes IdentityServer's own needless.
        if (happened is RequestFinished && _implied.Take() is { } implied)
            _unclaimed.AddRange(implied.Work);
        if (
            !_logsStarts
            && _ended == 0
            && happened is not RequestFinished
            && entry.RequestId is null
            && _implied.Add(entry, calls => WorkIn(entry, calls))
        )
        {
            return;
        }

        // Some messages name their request though the template does not.
        if (entry.RequestId is { } id && (_startsHaveIds || !_logsStarts))
            AddById(id, entry);
        else if (_logsStarts)
            AddByOrder(entry);
        else
            AddByTime(entry);
    }

    /// <summary>No more entries follow.</summary>
    public void Close()
    {
        _implied.Close();
        _unclaimed.ForEach(log.Loose.Add);
        foreach (var request in _byId.Values.Concat(_nameless))
            GiveUp(request);
    }

    private static Work? WorkIn(LogEntry entry, OpenCalls calls)
    {
        if (entry.Event is CallStarted call)
            calls.Start(call, entry);
        return entry.Event switch
        {
            QueryRan query => new(query.Sql, null, query.Ms, entry.Line, entry.Time),
            CallEnded ended => calls.End(ended, entry),
            _ => null,
        };
    }

    private void AddById(string id, LogEntry entry)
    {
        if (!_byId.TryGetValue(id, out var request))
            _byId[id] = request = new(_ended);
        request.See(entry, WorkIn(entry, request.Calls));
        if (entry.Event is RequestStarted started)
            (request.Started, request.StartedAt) = (started, entry.Time);
        else if (entry.Event is RequestFinished finished && _byId.Remove(id))
            End(request, finished, entry);

        foreach (var oldest in _byId.Count > MostOpen ? _byId.OrderBy(open => open.Value.Number).Take(MostOpen / 2).ToList() : [])
        {
            _byId.Remove(oldest.Key);
            GiveUp(oldest.Value);
        }
    }

    private void AddByOrder(LogEntry entry)
    {
        if (entry.Event is RequestStarted started)
        {
            _nameless.Add(new(_ended) { Started = started, StartedAt = entry.Time });
            _nameless[^1].See(entry);
            if (_nameless.Count > MostOpen / 10)
            {
                GiveUp(_nameless[0]);
                _nameless.RemoveAt(0);
            }
        }
        else if (entry.Event is RequestFinished finished)
        {
            var began = entry.Time?.At.AddMilliseconds(-finished.Ms);
            var candidates = finished.Request is null ? Active() : _nameless.FindAll(open => open.Started == finished.Request);
            var request = candidates.MinBy(open => (open.StartedAt?.At - began)?.Duration()) ?? new(_ended);

            // An old server's last line does not say which of several requests it ends.
            _hasGuessed = finished.Request is null && (_hasGuessed || candidates.Exists(open => open.Started != request.Started));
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
        var (work, active) = (WorkIn(entry, _calls), Active());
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
        if (WorkIn(entry, _calls) is { } work)
            _unclaimed.Add(work);
        if (_unclaimed.Count > MostUnclaimed)
        {
            _unclaimed.ForEach(log.Loose.Add);
            _unclaimed.Clear();
        }

        if (entry.Event is not RequestFinished finished)
            return;

        var slackMs = entry.Time?.ResolutionMs ?? 0;
        var start = entry.Time?.At.AddMilliseconds(-finished.Ms);
        var basis = _latestEnd > start?.AddMilliseconds(slackMs) ? Basis.Suspected : Basis.Estimated;
        var request = new OpenRequest(_ended);
        bool Fits(Work each) => each.Ms <= finished.Ms + 1 && !(each.Ended?.At.AddMilliseconds(slackMs + 1 - each.Ms) < start);
        foreach (var each in _unclaimed.Where(Fits))
            request.Add(each with { Basis = basis });

        // What does not fit may be that of a longer request, which ends later.
        _unclaimed.RemoveAll(each => Fits(each) || entry.Time?.At - each.Ended?.At > Longest);
        _latestEnd = entry.Time?.At;
        End(request, finished, entry);
    }

    private void End(OpenRequest request, RequestFinished finished, LogEntry entry)
    {
        _ended++;
        log.Ended(finished.Request ?? request.Started, request, finished.Ms, Outcomes.Of(finished.Status), finished.Status, entry.Time);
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
            request.See(_latest with { Event = null });
        var ms = Math.Max(
            (_latest?.Time?.At - request.StartedAt?.At)?.TotalMilliseconds ?? 0,
            request.Work.Sum(work => work.Basis == Basis.Measured ? work.Ms : 0)
        );
        log.Ended(request.Started, request, ms, Outcome.Running, status: null, request.StartedAt is null ? null : _latest?.Time);
    }
}

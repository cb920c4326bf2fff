namespace TokenSigningBench.Core.Inputs.Logs;

/// <summary>
/// Gives one writer's entries to their requests: by id; with no id, to the only request under way; and where only requests' ends
/// are logged, by time. What could be a login's or another request's is loose.
/// </summary>
internal sealed class RequestLedger(LogTrace log)
{
    private const int MostOpen = 2000;
    private const int MostUnclaimed = 1000;

    // With no ids, a request that outlives this many others is a socket, or has lost its last line.
    private const int MostOutlived = 200;

    private static readonly TimeSpan Longest = TimeSpan.FromMinutes(2);

    private readonly Dictionary<string, OpenRequest> _byId = [];
    private readonly List<OpenRequest> _nameless = [];
    private readonly List<Work> _unclaimed = [];
    private readonly OpenCalls _calls = new();
    private bool _logsStarts;
    private bool _startsHaveIds;
    private bool _hasGuessed;
    private int _loginsById;
    private long _ended;
    private DateTimeOffset? _latestEnd;

    public void Add(LogEntry entry, LogEvent? happened)
    {
        if (happened is RequestStarted)
            (_logsStarts, _startsHaveIds) = (true, entry.RequestId is not null);
        if (happened is RequestFinished { IsSummary: true } && _logsStarts)
            happened = null;

        // Some messages name their request though the template does not.
        if (entry.RequestId is { } id && (_startsHaveIds || !_logsStarts))
            AddById(id, entry, happened);
        else if (_logsStarts)
            AddByOrder(entry, happened);
        else
            AddByTime(entry, happened);
    }

    /// <summary>No more entries follow, so work that no request has claimed is loose.</summary>
    public void Close()
    {
        _unclaimed.ForEach(log.Loose.Add);
        var cutOff = _byId.Values.Concat(_nameless).Where(request => request.IsLogin || request.Started is null);
        foreach (var work in cutOff.SelectMany(request => request.Work))
            log.Loose.Add(work);
    }

    private void AddById(string id, LogEntry entry, LogEvent? happened)
    {
        if (!_byId.TryGetValue(id, out var request))
            _byId[id] = request = new(_ended);
        request.See(entry, happened, WorkIn(entry, happened, request.Calls));
        if (happened is RequestStarted started)
        {
            Start(request, started, _loginsById);
            _loginsById += request.IsLogin ? 1 : 0;
        }
        else if (happened is RequestFinished finished)
        {
            Forget(id);
            End(request, finished, entry);
        }

        if (_byId.Count > MostOpen)
            GiveUpOldest();
    }

    private void GiveUpOldest()
    {
        foreach (var (id, request) in _byId.OrderBy(open => open.Value.Number).Take(MostOpen / 2).ToList())
        {
            Forget(id);
            if (_ended == 0)
                request.Work.ForEach(log.Loose.Add);
        }
    }

    private void Forget(string id) => _loginsById -= _byId.Remove(id, out var request) && request.IsLogin ? 1 : 0;

    private void AddByOrder(LogEntry entry, LogEvent? happened)
    {
        if (happened is RequestStarted started)
        {
            _nameless.RemoveAll(open => _ended - open.Number > MostOutlived || _nameless.Count >= MostOpen);
            var request = new OpenRequest(_ended);
            Start(request, started, _nameless.Count(open => open.IsLogin));
            request.See(entry, happened);
            _nameless.Add(request);
        }
        else if (happened is RequestFinished finished)
        {
            var index = _nameless.FindIndex(open => finished.Request is null || open.Started == finished.Request);
            var request = index < 0 ? new(_ended) : _nameless[index];

            // An old server's last line does not say which of several requests it ends.
            _hasGuessed = finished.Request is null && (_hasGuessed || _nameless.Exists(open => open.Started != request.Started));
            _nameless.Remove(request);
            request.See(entry, happened);
            if (_hasGuessed)
                request.Started = null;
            _hasGuessed &= _nameless.Count > 0;
            End(request, finished, entry);
        }
        else
        {
            Share(entry, happened);
        }
    }

    // Work while no request is under way is a background job's.
    private void Share(LogEntry entry, LogEvent? happened)
    {
        var work = WorkIn(entry, happened, _calls);
        if (_nameless is [var only])
        {
            only.See(entry, happened, work);
            return;
        }

        foreach (var request in _nameless)
        {
            request.LoseTrack();
            request.IsEntangled |= work is not null;
        }

        if (work is not null && _nameless.Exists(request => request.IsLogin))
            log.Loose.Add(work);
    }

    private void AddByTime(LogEntry entry, LogEvent? happened)
    {
        if (WorkIn(entry, happened, _calls) is { } work)
            _unclaimed.Add(work);
        if (_unclaimed.Count > MostUnclaimed)
        {
            _unclaimed.ForEach(log.Loose.Add);
            _unclaimed.Clear();
        }

        if (happened is not RequestFinished finished)
            return;

        var slackMs = entry.Time?.ResolutionMs ?? 0;
        var start = entry.Time?.At.AddMilliseconds(-finished.Ms);
        var request = new OpenRequest(_ended) { IsByTime = true, IsEntangled = _latestEnd > start?.AddMilliseconds(slackMs) };
        bool Fits(Work each) => each.Ms <= finished.Ms + 1 && !(each.Ended?.At.AddMilliseconds(slackMs + 1 - each.Ms) < start);
        foreach (var each in _unclaimed.Where(Fits))
            (request.IsEntangled ? log.Loose.Add : (Action<Work>)request.Add)(each);

        // What does not fit may be that of a longer request, which ends later.
        _unclaimed.RemoveAll(each => Fits(each) || entry.Time?.At - each.Ended?.At > Longest);
        _latestEnd = entry.Time?.At;
        End(request, finished, entry);
    }

    private void Start(OpenRequest request, RequestStarted started, int otherLogins) =>
        (request.Started, request.IsLogin, request.AtOnce) = (started, log.IsLogin(started), otherLogins + 1);

    private void End(OpenRequest request, RequestFinished finished, LogEntry entry)
    {
        _ended++;
        log.Ended(finished.Request ?? request.Started, request, finished, entry.Time);
    }

    private static Work? WorkIn(LogEntry entry, LogEvent? happened, OpenCalls calls)
    {
        if (happened is CallStarted call)
            calls.Start(call, entry);
        return happened switch
        {
            QueryRan query => new(query.Sql, null, query.Ms, entry.Line, entry.Time),
            CallEnded ended => calls.End(ended, entry),
            _ => null,
        };
    }
}

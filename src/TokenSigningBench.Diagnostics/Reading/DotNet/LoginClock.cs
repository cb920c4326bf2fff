using TokenSigningBench.Client;
using TokenSigningBench.Diagnostics.Counting;
using TokenSigningBench.Diagnostics.Judging;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Reading.DotNet;

/// <summary>A login that took longer than the limit, has been running for longer, or is part of an outage.</summary>
internal readonly record struct SlowLogin(DateTimeOffset Start, long Number, DateTimeOffset Noticed);

/// <summary>
/// Judges the latest requests of a light watch as any others are, in flat memory. Some threads feed it while another
/// asks.
/// </summary>
internal sealed class LoginClock(Steps steps, double limitMs)
{
    private const int MostUnderWay = 20_000;
    private const int MostRemembered = 100;

    private readonly Lock _lock = new();
    private readonly Tally _all = new(EvidenceKind.Watch, steps);
    private readonly LoginTimes _times = new();
    private readonly Dictionary<Guid, Open> _underWay = [];
    private readonly Dictionary<Guid, int> _statuses = [];

    // Statuses come by another session, so a request that has stopped waits here for its own.
    private readonly Queue<(Open Request, DateTimeOffset End)> _stopped = [];
    private readonly List<Request> _latest = [];
    private readonly Queue<SlowLogin> _slow = [];

    public long SlowCount { get; private set; }

    public bool HasSeenLogin { get; private set; }

    /// <summary>What a login took just before the first slow one.</summary>
    public double? BeforeMs { get; private set; }

    public void Started(Guid id, DateTimeOffset at, string method, string path)
    {
        lock (_lock)
        {
            var step = steps.Find(method, path) is { IsInLogin: true } found ? found : null;
            HasSeenLogin |= step is not null;

            // Open sockets must not crowd logins out.
            if (_underWay.Count < (step is null ? MostUnderWay / 2 : MostUnderWay))
                _underWay[id] = new(id, method, path, at, step);
            else
                _all.LostRequests++;
        }
    }

    public void Threw(Guid id)
    {
        lock (_lock)
            _underWay.GetValueOrDefault(id)?.HasThrown = true;
    }

    public void Answered(Guid id, int status)
    {
        lock (_lock)
        {
            // Those of requests that began before the watch did are never taken.
            if (_statuses.Count > MostUnderWay + _stopped.Count)
                _statuses.Clear();
            _statuses[id] = status;
        }
    }

    public void Stopped(Guid id, DateTimeOffset at)
    {
        lock (_lock)
        {
            if (_underWay.Remove(id, out var request))
                _stopped.Enqueue((request, at));
        }
    }

    /// <summary>
    /// The process has not answered us or a client for longer than the limit, so neither might it have answered a
    /// login.
    /// </summary>
    public void StoodStill(DateTimeOffset since)
    {
        lock (_lock)
            Remember(since);
    }

    /// <summary>The latest slow logins, those that are still running included.</summary>
    /// <param name="heardUntil">What ended before this has been reported.</param>
    public List<SlowLogin> SlowLogins(DateTimeOffset heardUntil)
    {
        lock (_lock)
        {
            CountStopped(heardUntil);
            foreach (
                var request in _underWay.Values.Where(open =>
                    open.Step is not null && (heardUntil - open.Start).TotalMilliseconds > limitMs
                )
            )
            {
                MarkSlow(request);
            }
            return [.. _slow];
        }
    }

    public (Evidence Evidence, IReadOnlyList<LoginTime> Times) Finish(DateTimeOffset end)
    {
        lock (_lock)
        {
            CountStopped(DateTimeOffset.MaxValue);
            foreach (var open in _underWay.Values)
            {
                var request = ToRequest(open, end) with { Outcome = Outcome.Running };
                _all.Add(request);
                if (open.IsSlow)
                    _times.Add(end, request.Ms ?? 0);
            }

            return (_all.ToEvidence(), _times.Points);
        }
    }

    private void CountStopped(DateTimeOffset until)
    {
        List<(Open Open, Request Request)> fresh = [];
        while (_stopped.TryPeek(out var next) && next.End < until)
        {
            var request = ToRequest(_stopped.Dequeue().Request, next.End);
            _latest.Add(request);
            _all.Add(request);
            if (next.Request.Step is not null)
                fresh.Add((next.Request, request));
        }

        if (fresh.Count > 0)
            Review(fresh);
        _latest.RemoveRange(0, Math.Max(0, _latest.Count - MostRemembered));
    }

    private void Review(List<(Open Open, Request Request)> fresh)
    {
        var tally = new Tally(EvidenceKind.Watch, steps);
        _latest.ForEach(request => tally.Add(request));
        var verdict = new Judge(tally.ToEvidence(), Thresholds.Default).Decide();
        var medians = verdict
            .Steps.Where(step => step.PerLogin > 0)
            .ToDictionary(step => step.Step, step => step.MedianMs);
        foreach (var (open, request) in fresh)
        {
            // Its login has the other steps at their medians, and is slow only once: at its slowest step.
            var others = medians.Where(step => step.Key != open.Step).Select(step => step.Value).ToList();
            var ms = request.Ms ?? 0;
            _times.Add(open.Start.AddMilliseconds(ms), ms + others.Sum());
            if (ms + others.Sum() > limitMs && others.TrueForAll(other => other <= ms))
                MarkSlow(open);
        }

        if (verdict.Symptoms.Any(symptom => symptom.IsOutage))
        {
            var lost = fresh.Where(each => Outcomes.Of(each.Open.Step!, each.Request) != Outcome.Succeeded);
            foreach (var (open, _) in lost.DefaultIfEmpty(fresh[^1]))
                MarkSlow(open);

            // The same requests must not raise the alarm again.
            _latest.Clear();
        }

        if (SlowCount == 0 && verdict.Logins.Succeeded > 0)
            BeforeMs = verdict.Logins.P50Ms;
    }

    private Request ToRequest(Open open, DateTimeOffset end)
    {
        var ms = Math.Max(0, (end - open.Start).TotalMilliseconds);
        return new(open.Method, open.Path, open.Start, ms, _statuses.Remove(open.Id, out var status) ? status : null)
        {
            Outcome = open.HasThrown ? Outcome.Failed : null,
        };
    }

    private void MarkSlow(Open request)
    {
        if (!request.IsSlow)
            Remember(request.Start);
        request.IsSlow = true;
    }

    private void Remember(DateTimeOffset start)
    {
        _slow.Enqueue(new(start, ++SlowCount, DateTimeOffset.Now));
        if (_slow.Count > MostRemembered)
            _slow.Dequeue();
    }

    /// <param name="Step">Null unless it is part of a login.</param>
    private sealed record Open(Guid Id, string Method, string Path, DateTimeOffset Start, Step? Step)
    {
        public bool HasThrown { get; set; }

        public bool IsSlow { get; set; }
    }
}

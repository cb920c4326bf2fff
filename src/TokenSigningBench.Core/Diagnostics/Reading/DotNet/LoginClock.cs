using TokenSigningBench.Core.Diagnostics.Model;

namespace TokenSigningBench.Core.Diagnostics.Reading.DotNet;

/// <summary>A login that took longer than the limit, has been running for longer, or ended in an unhandled exception.</summary>
internal readonly record struct SlowLogin(DateTimeOffset Start, long Number, DateTimeOffset Noticed);

/// <summary>Times logins from requests' starts and stops alone, in flat memory. One thread feeds it while another asks.</summary>
internal sealed class LoginClock(LoginEndpoints endpoints, double limitMs)
{
    private const int MostUnderWay = 20_000;
    private const int MostRemembered = 100;
    private const int UnhandledStatus = 500;

    // A login's next request follows within a redirect's time.
    private static readonly TimeSpan Redirect = TimeSpan.FromSeconds(2);

    // A server finishes a request a moment after its client has the reply.
    private static readonly TimeSpan Overlap = TimeSpan.FromMilliseconds(20);

    private readonly Lock _lock = new();
    private readonly LoginSample _sample = new(endpoints);
    private readonly LoginTimes _times = new();
    private readonly Dictionary<Guid, Open> _underWay = [];
    private readonly Queue<SlowLogin> _slow = [];
    private (LoginStep Step, DateTimeOffset End, double Ms) _previous;

    public long SlowCount { get; private set; }

    public bool HasSeenLogin { get; private set; }

    public void Started(Guid id, DateTimeOffset at, string method, string path)
    {
        lock (_lock)
        {
            var step = endpoints.StepOf(method, path);
            HasSeenLogin |= step <= LoginStep.Token;

            // Open sockets must not crowd logins out.
            if (_underWay.Count < (step is null ? MostUnderWay / 2 : MostUnderWay))
                _underWay[id] = new(method, path, at, step <= LoginStep.Token ? step : null);
            else
                _sample.LostRequests++;
        }
    }

    public void Threw(Guid id)
    {
        lock (_lock)
            _underWay.GetValueOrDefault(id)?.HasThrown = true;
    }

    public void Stopped(Guid id, DateTimeOffset at)
    {
        lock (_lock)
        {
            if (!_underWay.Remove(id, out var request))
                return;

            var ms = Report(request, at, request.HasThrown ? Outcome.Failed : Outcome.Succeeded);
            if (request.Step is not { } step)
                return;

            // After a password, some servers come back to the authorize endpoint.
            var isSequel =
                _previous.End - request.Start <= Overlap
                && request.Start - _previous.End < Redirect
                && (step > _previous.Step || (_previous.Step, step) is (LoginStep.Password, LoginStep.Authorize));
            var beforeMs = isSequel && _previous.Step != LoginStep.Token ? _previous.Ms : 0;
            _previous = (isSequel && step < _previous.Step ? LoginStep.Callback : step, at, beforeMs + ms);
            _times.Add(at, beforeMs + ms);
            if (request.HasThrown || (beforeMs + ms > limitMs && beforeMs <= limitMs))
                MarkSlow(request);
        }
    }

    /// <summary>The latest slow logins, those that are still running included.</summary>
    /// <param name="heardUntil">What ended before this has been reported.</param>
    public List<SlowLogin> SlowLogins(DateTimeOffset heardUntil)
    {
        lock (_lock)
        {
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

    public (Trace Trace, IReadOnlyList<LoginTime> Times) Finish(Coverage coverage, DateTimeOffset end)
    {
        lock (_lock)
        {
            foreach (var request in _underWay.Values)
            {
                var ms = Report(request, end, Outcome.Running);
                if (request.IsSlow)
                    _times.Add(end, ms);
            }

            return (_sample.ToTrace(EvidenceKind.Watch, coverage), _times.Points);
        }
    }

    private double Report(Open request, DateTimeOffset end, Outcome outcome)
    {
        var ms = Math.Max(0, (end - request.Start).TotalMilliseconds);
        _sample.Add(
            new(request.Method, request.Path, request.Start, ms, request.HasThrown ? UnhandledStatus : null, () => []) { Outcome = outcome }
        );
        return ms;
    }

    private void MarkSlow(Open request)
    {
        if (request.IsSlow)
            return;

        request.IsSlow = true;
        _slow.Enqueue(new(request.Start, ++SlowCount, DateTimeOffset.Now));
        if (_slow.Count > MostRemembered)
            _slow.Dequeue();
    }

    /// <param name="Step">Null unless it is part of a login.</param>
    private sealed record Open(string Method, string Path, DateTimeOffset Start, LoginStep? Step)
    {
        public bool HasThrown { get; set; }

        public bool IsSlow { get; set; }
    }
}

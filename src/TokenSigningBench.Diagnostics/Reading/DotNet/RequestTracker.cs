using System.Runtime.InteropServices;
using Microsoft.Diagnostics.Tracing.Etlx;

namespace TokenSigningBench.Diagnostics.Reading.DotNet;

/// <summary>
/// Sorts a process's events by request. Stack samples name no request, so each thread is followed as it takes one up
/// and leaves it.
/// </summary>
internal sealed class RequestTracker
{
    private const int MostUnderWay = 20_000;
    private const int MostActivities = 100_000;
    private const int MostIntervals = 50_000;
    private const int MostWaits = 200_000;

    // Far more than come between a statement's start and its end.
    private const int LookBack = 2000;

    // What it takes a process to read the requests that arrived while it stood still.
    private const double CatchUpMs = 50;

    // Throwing and catching takes up to about this long while it is traced. A longer gap has other work in it.
    private const double ThrowMs = 0.3;

    private readonly Action<RequestTimeline> _ended;
    private readonly HashSet<RequestTimeline> _underWay = [];

    // Null for an activity that is known to be no request's.
    private Dictionary<Guid, RequestTimeline?> _byActivity = [];
    private readonly Dictionary<int, ThreadState> _threads = [];
    private readonly Dictionary<int, (RequestTimeline Request, Interval Wait)> _waits = [];
    private double _latestEndMs;

    /// <param name="ended">Is given each request, when it ends or the watch does.</param>
    public RequestTracker(Action<RequestTimeline> ended) => (_ended, Pauses) = (ended, new(Paused));

    public ThreadPoolQueue Pool { get; } = new();

    public RuntimePauses Pauses { get; }

    public OtherThreads Others { get; } = new();

    /// <summary>Those that there was no room to follow.</summary>
    public int LostRequests { get; private set; }

    public void RequestStarted(EventOrigin at, string method, string path)
    {
        if (_underWay.Count == MostUnderWay || at.Activity == Guid.Empty)
        {
            LostRequests++;
            return;
        }

        // Its wait for a thread, or for the whole process, is part of it, though the server's own clock for it starts
        // later. Once a request has ended after a standstill, a new one may be its sequel, which did not wait.
        var standstill =
            Pauses.LastStandstill is { } last && at.Ms - last.EndMs < CatchUpMs && _latestEndMs < last.EndMs
                ? last
                : null;
        var request = new RequestTimeline(
            method,
            path,
            standstill?.StartMs ?? Pool.JustStarted(at.Thread, at.Ms)?.ReadyMs ?? at.Ms
        );
        request.Intervals.AddRange(standstill is null ? [] : [standstill]);
        _underWay.Add(_byActivity[at.Activity] = request);
        ThreadSwitched(at);
    }

    public void RequestStopped(EventOrigin at)
    {
        if (RequestOf(at) is not { } request)
            return;

        _underWay.Remove(request);
        ThreadSwitched(at with { Activity = Guid.Empty });
        request.EndMs = _latestEndMs = at.Ms;
        _ended(request);
    }

    public void WatchEnded(double atMs)
    {
        foreach (var request in _underWay)
        {
            (request.EndMs, request.IsUnfinished) = (Math.Max(atMs, request.StartMs), true);
            _ended(request);
        }
    }

    public RequestTimeline? RequestOf(EventOrigin at) =>
        _byActivity.GetValueOrDefault(at.Activity) is { EndMs: double.PositiveInfinity } request ? request : null;

    /// <summary>
    /// Once anything listens to Kestrel's or HttpClient's events, they start activities within the request's. Their ids
    /// should spell their ancestors, and do not from a connection's eleventh request on, so a new one belongs to the
    /// one that it came from.
    /// </summary>
    public void ActivityChanged(EventOrigin at, Guid to)
    {
        if (_byActivity.Count > MostActivities)
            _byActivity = _byActivity.Where(pair => pair.Value?.EndMs is double.PositiveInfinity).ToDictionary();

        var isNew = !_byActivity.TryGetValue(to, out var owner) || owner?.EndMs < at.Ms;
        if (isNew && to != Guid.Empty)
            _byActivity[to] = RequestOf(at) ?? owner;
        ThreadSwitched(at with { Activity = to });
    }

    private void ThreadSwitched(EventOrigin at)
    {
        var thread = Thread(at);
        var next = RequestOf(at);
        if (next == thread.Request)
            return;

        // The time since the last sample is taken to be like it.
        if (thread.Request is not null && thread.Sampled is { } last)
            last.EndMs = at.Ms;
        else if (thread.Request is not null && !Pauses.WasSampled)
            Add(thread.Request, new(IntervalKind.Held, thread.SinceMs, at.Ms) { Thread = at.Thread });
        (thread.Request, thread.Sampled, thread.SinceMs) = (next, null, at.Ms);
        if (next is not null && Pool.JustStarted(at.Thread, at.Ms) is { } item)
            Add(next, new(IntervalKind.InPoolQueue, item.ReadyMs, item.StartedMs));
    }

    public void Sampled(EventOrigin at, CallStackIndex stack, bool isManaged = false)
    {
        Pool.Sample(at.Thread, at.Ms, stack);
        if (_threads.GetValueOrDefault(at.Thread) is not { Request: { EndMs: double.PositiveInfinity } request } thread)
        {
            Others.Sampled(at, stack);
            return;
        }

        if (thread.Sampled?.Stack == stack)
        {
            thread.Sampled.EndMs = at.Ms;
        }
        else
        {
            thread.Sampled = Add(
                request,
                new(IntervalKind.OnThread, thread.SinceMs, at.Ms) { Stack = stack, IsManaged = isManaged }
            );
        }
        thread.SinceMs = at.Ms;
    }

    public void AwaitBegan(EventOrigin at, int task, CallStackIndex stack)
    {
        // Some tasks never end.
        if (_waits.Count == MostWaits)
            _waits.Clear();
        if (RequestOf(at) is { } request)
        {
            _waits[task] = (
                request,
                Add(request, new(IntervalKind.Awaiting, at.Ms) { Stack = stack, Resumptions = request.Resumptions })
            );
        }
    }

    public void AwaitEnded(EventOrigin at, int task)
    {
        if (!_waits.Remove(task, out var waiting))
            return;

        (waiting.Wait.EndMs, waiting.Wait.Waker) = (
            at.Ms,
            Pool.JustStarted(at.Thread, at.Ms)?.Stack ?? CallStackIndex.Invalid
        );
        waiting.Request.Resumptions++;
    }

    /// <summary>The thread waits for a lock, or is blocked in that stack.</summary>
    public void BlockBegan(EventOrigin at, IntervalKind kind, CallStackIndex stack)
    {
        if (Thread(at) is { Request: { } request } thread)
            thread.Blocked = Add(request, new(kind, at.Ms) { Stack = stack });
    }

    public void BlockEnded(EventOrigin at)
    {
        var thread = Thread(at);
        thread.Blocked?.EndMs = at.Ms;
        thread.Blocked = null;
    }

    public void Threw(EventOrigin at, string type, CallStackIndex stack)
    {
        var request = RequestOf(at);
        if (request?.LatestThrows is { } burst && at.Ms - burst.EndMs < ThrowMs)
        {
            (burst.EndMs, burst.Runs) = (at.Ms, burst.Runs + 1);
        }
        else
        {
            request?.LatestThrows = Add(
                request,
                new(IntervalKind.Throwing, at.Ms, at.Ms) { Subject = new(type), Stack = stack }
            );
        }
    }

    /// <summary>
    /// A statement or a call has begun or, if it has a time, has ended. EF Core and its driver may both report one.
    /// </summary>
    public static void Reported(
        RequestTimeline request,
        double atMs,
        IntervalKind kind,
        double? ms,
        Subject subject,
        CallStackIndex stack
    )
    {
        var alike = request
            .Intervals.TakeLast(LookBack)
            .Where(interval => interval.Subject == subject && interval.EndMs > atMs - (ms ?? 0))
            .ToList();
        var known = alike.Find(interval => double.IsInfinity(interval.EndMs)) ?? alike.LastOrDefault();
        if (known is not null && ms is not null)
        {
            known.EndMs = atMs;
        }
        else if (ms > 0 || (ms is null && (known is null || kind == IntervalKind.Calling)))
        {
            Add(
                request,
                new(kind, atMs - (ms ?? 0), ms is null ? double.PositiveInfinity : atMs)
                {
                    Subject = subject,
                    Stack = stack,
                }
            );
        }
    }

    private void Paused(Interval pause)
    {
        foreach (var request in _underWay)
            Add(request, pause);
    }

    private static Interval Add(RequestTimeline request, Interval interval)
    {
        if (request.Intervals.Count < MostIntervals)
            request.Intervals.Add(interval);
        return interval;
    }

    private ThreadState Thread(EventOrigin at) =>
        CollectionsMarshal.GetValueRefOrAddDefault(_threads, at.Thread, out _) ??= new();

    private sealed class ThreadState
    {
        public RequestTimeline? Request { get; set; }

        public double SinceMs { get; set; }

        public Interval? Sampled { get; set; }

        public Interval? Blocked { get; set; }
    }
}

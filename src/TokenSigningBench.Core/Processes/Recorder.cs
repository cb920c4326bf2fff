using System.Runtime.InteropServices;
using Microsoft.Diagnostics.Tracing.Etlx;
using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Processes;

/// <summary>
/// Sorts a process's events by request. Stack samples name no request, so each thread is followed as it takes one up and
/// leaves it. Memory stays flat: of each endpoint, a random sample of the requests is kept.
/// </summary>
/// <param name="endpoints">Null to keep our own tagged logins, wherever they go.</param>
internal sealed class Recorder(LoginEndpoints? endpoints)
{
    private const int KeptPerEndpoint = 200;
    private const int KeptOwnPerEndpoint = 1000;
    private const int MostEndpoints = 40;
    private const int MostUnderWay = 5000;
    private const int MostDoings = 50_000;
    private const int MostWaits = 200_000;

    private readonly Dictionary<Guid, RecordedRequest> _underWay = [];
    private readonly Dictionary<int, ThreadState> _threads = [];
    private readonly Dictionary<int, Doing> _waits = [];
    private readonly Dictionary<string, (int Seen, List<RecordedRequest> Kept)> _byEndpoint = [];
    private readonly Random _random = new(1);
    private double? _pausedAtMs;
    private int? _samplerThread;

    public PoolLedger Pool { get; } = new();
    public Dictionary<CallStackIndex, int> CollectionTriggers { get; } = [];
    public int AllRequests { get; private set; }
    public int FailedRequests { get; private set; }
    public double LastSampleMs { get; private set; }
    public IEnumerable<RecordedRequest> Unfinished => _underWay.Values;
    public IEnumerable<RecordedRequest> Requests => _byEndpoint.Values.SelectMany(endpoint => endpoint.Kept);

    public int Seen(string endpoint) => _byEndpoint[endpoint].Seen;

    public void RequestStarted(Moment at, string method, string path)
    {
        AllRequests++;
        if (endpoints?.Includes(path) == false || _underWay.Count == MostUnderWay)
            return;

        // Its wait for a thread is part of it, though the server's own clock for it starts later.
        var item = Pool.JustStarted(at.Thread, at.Ms);
        _underWay[at.Id] = new(method, path, item?.ReadyMs ?? at.Ms);
        ThreadSwitched(at, at.Id);
    }

    public void RequestAnswered(Moment at, int? status, string? traceParent)
    {
        if (_underWay.GetValueOrDefault(at.Id) is { } request)
            (request.Status, request.Login) = (status, LoginTag.From(traceParent));
    }

    public void RequestStopped(Moment at)
    {
        if (!_underWay.Remove(at.Id, out var request))
            return;

        ThreadSwitched(at, Guid.Empty);
        request.EndMs = at.Ms;
        if (endpoints is null && request.Login is null)
            return;

        // A failure is never a timing.
        if (request.Status >= 400)
            FailedRequests++;
        else
            Keep(request);
    }

    public void ThreadSwitched(Moment at, Guid id)
    {
        var thread = Thread(at);
        var next = _underWay.GetValueOrDefault(id);
        if (next == thread.Request)
            return;

        // The time since the last sample is taken to be like it.
        if (thread.Request is not null && thread.Sampled is { } last)
            last.EndMs = at.Ms;
        (thread.Request, thread.Sampled, thread.SinceMs) = (next, null, at.Ms);
        if (next is not null && Pool.JustStarted(at.Thread, at.Ms) is { } item)
            Add(next, new(DoingKind.InPoolQueue, item.ReadyMs, item.StartedMs));
    }

    public void Sampled(Moment at, CallStackIndex stack)
    {
        LastSampleMs = at.Ms;
        Pool.Sample(at.Thread, at.Ms, stack);
        if (_threads.GetValueOrDefault(at.Thread) is not { Request: { EndMs: 0 } request } thread)
            return;

        if (thread.Sampled?.Stack == stack)
            thread.Sampled.EndMs = at.Ms;
        else
            thread.Sampled = Add(request, new(DoingKind.OnThread, thread.SinceMs, at.Ms) { Stack = stack });
        thread.SinceMs = at.Ms;
    }

    public void Enqueued(Moment at, long id, CallStackIndex stack) =>
        Pool.Enqueue(id, at.Thread, at.Ms, stack, forRequest: at.Id != Guid.Empty);

    public void AwaitBegan(Moment at, int task, CallStackIndex stack)
    {
        // Some tasks never end.
        if (_waits.Count == MostWaits)
            _waits.Clear();
        if (_underWay.GetValueOrDefault(at.Id) is { } request)
            _waits[task] = Add(request, new(DoingKind.Awaiting, at.Ms, double.PositiveInfinity) { Stack = stack });
    }

    public void AwaitEnded(Moment at, int task)
    {
        if (_waits.Remove(task, out var wait))
            (wait.EndMs, wait.Waker) = (at.Ms, Pool.JustStarted(at.Thread, at.Ms)?.Stack ?? CallStackIndex.Invalid);
    }

    public void ContentionBegan(Moment at, CallStackIndex stack)
    {
        if (Thread(at) is { Request: { } request } thread)
            thread.Contending = Add(request, new(DoingKind.Contending, at.Ms, double.PositiveInfinity) { Stack = stack });
    }

    public void ContentionEnded(Moment at)
    {
        var thread = Thread(at);
        thread.Contending?.EndMs = at.Ms;
        thread.Contending = null;
    }

    public bool IsRecording(Moment at) => _underWay.ContainsKey(at.Id);

    /// <summary>A statement or a call that has just ended.</summary>
    public void Finished(Moment at, DoingKind kind, double ms, Subject subject, CallStackIndex stack)
    {
        var request = _underWay[at.Id];
        var startMs = at.Ms - ms;

        // EF Core and its driver both report a statement. SqlClient reports only its start.
        var last = kind == DoingKind.Querying ? request.Doings.FindLast(doing => doing.Kind == kind) : null;
        var isReportedAgain = last?.Subject?.Shape == subject.Shape && (last?.EndMs > startMs || (last?.EndMs == last?.StartMs && ms > 0));
        if (last is not null && isReportedAgain)
            last.EndMs = at.Ms;
        else
            Add(request, new(kind, startMs, at.Ms) { Subject = subject, Stack = stack });
    }

    public void CollectionTriggered(CallStackIndex stack) => CollectionsMarshal.GetValueRefOrAddDefault(CollectionTriggers, stack, out _)++;

    public void Suspending(Moment at, bool toCollect)
    {
        if (toCollect)
            _pausedAtMs ??= at.Ms;
        else
            _samplerThread = at.Thread;
    }

    public void Resumed(Moment at)
    {
        // The sampler suspends the runtime too. A collection that waited for it goes on after the sampler has let go.
        if (_pausedAtMs is not { } startMs || at.Thread == _samplerThread)
            return;

        var pause = new Doing(DoingKind.Collecting, startMs, at.Ms);
        foreach (var request in _underWay.Values)
            Add(request, pause);
        _pausedAtMs = null;
    }

    private static Doing Add(RecordedRequest request, Doing doing)
    {
        if (request.Doings.Count < MostDoings)
            request.Doings.Add(doing);
        return doing;
    }

    private ThreadState Thread(Moment at) => CollectionsMarshal.GetValueRefOrAddDefault(_threads, at.Thread, out _) ??= new();

    // Reservoir sampling (Vitter's algorithm R), so that the end of a long watch counts as much as its start.
    private void Keep(RecordedRequest request)
    {
        if (_byEndpoint.Count == MostEndpoints && !_byEndpoint.ContainsKey(request.Endpoint))
            return;

        var (seen, kept) = _byEndpoint.GetValueOrDefault(request.Endpoint, (0, []));
        _byEndpoint[request.Endpoint] = (++seen, kept);
        var place = _random.Next(seen);
        if (kept.Count < (endpoints is null ? KeptOwnPerEndpoint : KeptPerEndpoint))
            kept.Add(request);
        else if (place < kept.Count)
            kept[place] = request;
    }

    private sealed class ThreadState
    {
        public RecordedRequest? Request { get; set; }
        public double SinceMs { get; set; }
        public Doing? Sampled { get; set; }
        public Doing? Contending { get; set; }
    }
}

/// <param name="Id">The id that flows with a request; empty outside one.</param>
internal readonly record struct Moment(double Ms, int Thread, Guid Id);

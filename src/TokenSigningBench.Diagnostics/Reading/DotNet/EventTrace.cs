using Microsoft.Diagnostics.Tracing;
using Microsoft.Diagnostics.Tracing.Etlx;
using TokenSigningBench.Client;
using TokenSigningBench.Crypto.Timing;
using TokenSigningBench.Diagnostics.Counting;
using TokenSigningBench.Diagnostics.Model;
using TokenSigningBench.Diagnostics.Reading.Stacks;

namespace TokenSigningBench.Diagnostics.Reading.DotNet;

/// <summary>What was seen inside a process.</summary>
/// <param name="Evidence">All the logins.</param>
/// <param name="Ours">The requests that we made ourselves.</param>
public sealed record WatchedProcess(Evidence Evidence, IReadOnlyDictionary<RequestTag, Request> Ours)
{
    /// <summary>Null unless we waited for a slow login.</summary>
    public Waited? Waited { get; init; }

    /// <summary>Null where the system does not show it.</summary>
    public CryptoLibrary? Library { get; init; }
}

/// <summary>Reads a stream of a process's events to its end, and makes <see cref="Evidence"/> of it.</summary>
internal sealed class EventTrace
{
    private const Marks PasswordMarks = Marks.SignIn | Marks.PasswordCheck | Marks.Hash | Marks.HashPool;

    private const int RuntimeAsyncFrom = 11;
    private const int MostUnsampled = 5_000;

    private static readonly SpanKind[] FromAwaits =
    [
        SpanKind.OutgoingCall,
        SpanKind.RemoteSigner,
        SpanKind.Lock,
        SpanKind.ConnectionWait,
        SpanKind.Network,
        SpanKind.RateLimit,
    ];
    private static readonly SpanKind[] FromEvents = [SpanKind.Query, SpanKind.Gc, SpanKind.Lock, SpanKind.Starved];
    private static readonly SpanKind[] FromCounters = [SpanKind.Throttled, SpanKind.BusyHost];

    private readonly Steps _steps;
    private readonly WatchedRequests _requests;
    private readonly ServerVoice _voice;
    private readonly RequestTracker _tracker;
    private readonly TraceLogEventSource _source;
    private readonly TraceEventDispatcher _raw;
    private readonly Dictionary<RequestTag, Request> _ours = [];
    private readonly List<RequestTimeline> _unsampled = [];
    private StackReader? _stacks;
    private SpanBuilder? _spans;

    /// <param name="raw">Where event sources' events have their fields, and lost events are counted.</param>
    /// <param name="inBursts">Other sessions take the samples.</param>
    public EventTrace(
        TraceLogEventSource source,
        TraceEventDispatcher raw,
        Steps steps,
        Recordings recordings,
        bool inBursts = false
    )
    {
        (_source, _raw, _steps) = (source, raw, steps);
        (_requests, _voice, _tracker) = (new(steps), new(recordings), new(Ended));
        Reader = new(_tracker, _voice) { Methods = inBursts ? new() : null };
        Reader.Subscribe(source, raw);
    }

    public EventReader Reader { get; }

    /// <summary>What those other sessions took.</summary>
    public IReadOnlyList<StackSample> Samples { get; set; } = [];

    /// <summary>How many clients have waited for a reply all along.</summary>
    public int WaitingClients { get; set; }

    private DateTimeOffset Start => new(_raw.SessionStartTime);

    public void Read() => _source.Process();

    /// <param name="cpu">Null if the system's counters were not watched.</param>
    /// <param name="end">When we stopped watching; null if the events tell.</param>
    public WatchedProcess Finish(
        string name,
        IReadOnlyList<CpuCounters>? cpu = null,
        DateTimeOffset? end = null,
        Caveat? whyEarly = null
    )
    {
        var pauses = _tracker.Pauses;
        pauses.Heard((end - Start)?.TotalMilliseconds ?? 0);
        _tracker.WatchEnded(pauses.LatestMs);

        var names = new FrameNames(_source.TraceLog, Reader.CommandLine);
        _stacks = new(names.Of);
        var bursts = new BurstProfile(
            Samples,
            Start,
            addresses => Reader.Methods!.Frames(addresses, Reader.CommandLine)
        );
        _unsampled.ForEach(bursts.Learn);
        _spans = new(_tracker, _stacks, [.. CpuShortage.Between(cpu ?? [], Start)], bursts);
        var latest = _tracker.Others.Latest.Select(thread => (thread.Thread, names.Of(thread.Stack).ToList()));

        var sees =
            pauses.WasSampled && Reader.SawRundown
                ? Enum.GetValues<SpanKind>()
                    .Except(cpu is null ? FromCounters : [])
                    .Where(kind => kind < SpanKind.Outside)
                : FromEvents;

        // Lost events leave a silence too.
        var isFrozen = pauses.LongestStandstillMs >= Criteria.Hang && _raw.EventsLost == 0;
        Sighting[] frozen = isFrozen
            ? [new(SightingKind.Frozen, new(SpanKind.Standstill, pauses.LongestStandstillMs))]
            : [];
        var evidence = _requests.ToEvidence() with
        {
            Sources = [name],
            Sees = [.. sees.Except(Reader.RuntimeVersion >= RuntimeAsyncFrom ? FromAwaits : [])],
            LostRequests = _tracker.LostRequests,
            LostEvents = _raw.EventsLost,
            Refusals = _voice.Refusals,
            Caveats = [.. Caveats(name).Prepend(whyEarly).OfType<Caveat>()],
            Sightings = [.. frozen, .. Held(latest.Concat(bursts.Latest))],
            Server = names.Server,
            Pool = Reader.Database.ToPool(pauses.LatestMs),
        };
        return new(evidence, _ours);
    }

    /// <summary>The work that began before the watch did, and has not ended.</summary>
    private List<Sighting> Held(IEnumerable<(int Thread, List<Frame> Stack)> latest)
    {
        var ms = _tracker.Pauses.LatestMs;
        if (ms < Criteria.Hang)
            return [];

        // After an await, a request's stack looks like a job's. Then only a waiting client tells that there is a
        // request.
        var stacks =
            from thread in latest
            where !_tracker.Others.HasMoved(thread.Thread)
            let stack = thread.Stack
            where
                BusyThreads.IsInRequest(stack)
                || (WaitingClients > 0 && stack.Exists(frame => frame.Marks.HasFlag(Marks.Resumed)))
            select stack;
        List<Sighting> held =
        [
            .. BusyThreads.Group(stacks).Select(span => new Sighting(SightingKind.HeldThreads, span with { Ms = ms })),
        ];
        var awaiting = WaitingClients - held.Sum(each => each.Span.Runs);
        return awaiting > 0 ? [.. held, Sighting.UnderWay(awaiting, ms)] : held;
    }

    private IEnumerable<Caveat?> Caveats(string name) =>
        [
            Reader.SawRundown ? null : new(CaveatKind.MethodsUnnamed),
            _raw.EventsLost > 0 ? new(CaveatKind.LostEvents, Count: _raw.EventsLost) : null,
            _tracker.Pauses.WasSampled ? null : new(CaveatKind.SampledSeldom, name),
            Reader.RuntimeVersion >= RuntimeAsyncFrom ? new(CaveatKind.RuntimeAsync) : null,
        ];

    private void Ended(RequestTimeline timeline)
    {
        var start = Start.AddMilliseconds(timeline.StartMs);
        if (timeline.HasThrown || timeline.Status >= 500)
            _voice.Failed(timeline, Start.AddMilliseconds(timeline.EndMs));

        if (Reader.Methods is not null && _unsampled.Count < MostUnsampled)
            _unsampled.Add(timeline);

        var mayHash =
            timeline.Method == "POST" && _steps.Find(timeline.Method, timeline.Path)?.Kind is StepKind.Password or null;
        var request = new Request(
            timeline.Method,
            timeline.Path,
            start,
            timeline.EndMs - timeline.StartMs,
            timeline.Status
        )
        {
            Outcome =
                timeline.IsUnfinished ? Outcome.Running
                : timeline.HasThrown ? Outcome.Failed
                : null,
            Messages = timeline.Messages,
            Parts = () => _spans!.Build(timeline, mayHash),
        };
        if (timeline.Tag is { } tag)
            _ours.TryAdd(tag, request);
        _requests.Add(
            request,
            () => timeline.Intervals.Exists(interval => _stacks![interval.Stack].Has(PasswordMarks))
        );
    }
}

using Microsoft.Diagnostics.Tracing;
using Microsoft.Diagnostics.Tracing.Etlx;
using TokenSigningBench.Core.Diagnostics.Model;
using TokenSigningBench.Core.Diagnostics.Reading.Stacks;
using TokenSigningBench.Core.Live;
using TokenSigningBench.Core.Text;
using TokenSigningBench.Core.Timing;

namespace TokenSigningBench.Core.Diagnostics.Reading.DotNet;

/// <summary>What was seen inside a process.</summary>
/// <param name="Trace">All the logins.</param>
/// <param name="Ours">The parts of each request that we made ourselves.</param>
public sealed record WatchedProcess(Trace Trace, IReadOnlyDictionary<RequestTag, IReadOnlyList<Span>> Ours)
{
    /// <summary>Null unless we waited for a slow login.</summary>
    public Waited? Waited { get; init; }

    /// <summary>Null where the system does not show it.</summary>
    public CryptoLibrary? Library { get; init; }
}

/// <summary>Reads a stream of a process's events to its end, and makes a <see cref="Trace"/> of it.</summary>
internal sealed class EventTrace
{
    private const Marks PasswordMarks = Marks.SignIn | Marks.PasswordCheck | Marks.Hash | Marks.HashPool;

    private const int RuntimeAsyncFrom = 11;
    private const string RuntimeAsync =
        "From .NET 11 on, a method may be compiled with runtime async, and its awaits are then not reported. A wait in one is unexplained here.";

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

    private readonly LoginSample _sample;
    private readonly RequestTracker _tracker;
    private readonly TraceLogEventSource _source;
    private readonly TraceEventDispatcher _raw;
    private readonly List<RequestTimeline> _ours = [];
    private StackReader? _stacks;
    private SpanBuilder? _spans;
    private int _withNoStatus;

    /// <param name="raw">Where event sources' events have their fields, and lost events are counted.</param>
    public EventTrace(TraceLogEventSource source, TraceEventDispatcher raw, LoginEndpoints endpoints)
    {
        (_source, _raw, _sample, _tracker) = (source, raw, new(endpoints), new(Ended));
        Reader = new(_tracker);
        Reader.Subscribe(source, raw);
    }

    public EventReader Reader { get; }

    private DateTimeOffset Start => new(_raw.SessionStartTime);

    public void Read() => _source.Process();

    /// <param name="cpu">Null if the system's counters were not watched.</param>
    /// <param name="end">When we stopped watching; null if the events tell.</param>
    public WatchedProcess Finish(string name, IReadOnlyList<CpuCounters>? cpu = null, DateTimeOffset? end = null, string? whyEarly = null)
    {
        var pauses = _tracker.Pauses;
        pauses.Heard((end - Start)?.TotalMilliseconds ?? 0);
        _tracker.WatchEnded(pauses.LatestMs);
        _sample.LostRequests = _tracker.LostRequests;

        var names = new FrameNames(_source.TraceLog, Reader.CommandLine);
        _stacks = new(names.Of);
        _spans = new(_tracker, _stacks, [.. CpuShortage.Between(cpu ?? [], Start)]);
        var seesStacks = pauses.WasSampled && Reader.SawRundown;
        var coverage = new Coverage(name)
        {
            Sees =
            [
                .. seesStacks
                    ? Enum.GetValues<SpanKind>().Except(cpu is null ? FromCounters : []).Where(kind => kind < SpanKind.Outside)
                    : FromEvents,
            ],
            LostEvents = _raw.EventsLost,
            Notes = pauses.WasSampled
                ? []
                : [$"Stacks were not sampled, as with so many threads that would have slowed {name}. Waits show, and computing does not."],
        }
            .WithDoubt(whyEarly is not null, $"{whyEarly}")
            .WithDoubt(!Reader.SawRundown, "The process did not list its methods at the end, so none can be named.")
            .WithDoubt(
                _raw.EventsLost > 0,
                $"{Format.Count(_raw.EventsLost, "event was", "events were")} lost, so some time may be charged to the wrong cause. Watch at a quieter hour."
            )
            .WithDoubt(
                Coverage.IsMuch(_withNoStatus, _sample.Requests),
                "Another tool, such as dotnet-monitor, took over the events that tell of statements, calls and status codes. Stop it, and watch again."
            );
        if (Reader.RuntimeVersion >= RuntimeAsyncFrom)
            coverage = coverage with { Sees = [.. coverage.Sees.Except(FromAwaits)], Notes = [.. coverage.Notes, RuntimeAsync] };
        var trace = _sample.ToTrace(EvidenceKind.Watch, coverage) with
        {
            Server = names.Server,
            Pool = Reader.Database.ToPool(pauses.LatestMs),
            NextStep =
                "Watch again while people log in, name the login's route with --login-path, or give its URL and a user beside --pid.",
        };
        return new(
            trace,
            _ours.DistinctBy(request => request.Tag).ToDictionary(request => request.Tag!, IReadOnlyList<Span> (request) => Parts(request))
        );
    }

    private void Ended(RequestTimeline request)
    {
        var reported = new ReportedRequest(
            request.Method,
            request.Path,
            Start.AddMilliseconds(request.StartMs),
            request.EndMs - request.StartMs,
            request.Status,
            () => Parts(request)
        )
        {
            ChecksPassword = () => request.Intervals.Exists(interval => _stacks![interval.Stack].Has(PasswordMarks)),
        };
        if (request.IsUnfinished)
            reported = reported with { Outcome = Outcome.Running };

        if (request.Tag is not null)
            _ours.Add(request);
        if (_sample.Add(reported) && request is { Status: null, IsUnfinished: false })
            _withNoStatus++;
    }

    private List<Span> Parts(RequestTimeline request) =>
        _spans!.Build(
            request,
            $"{request.Method} {_sample.Endpoints.RouteOf(request.Path)}",
            checksPassword: request.Method == "POST" && _sample.Endpoints.StepOf(request.Method, request.Path) is LoginStep.Password or null
        );
}

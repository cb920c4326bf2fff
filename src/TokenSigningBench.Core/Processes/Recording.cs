using Microsoft.Diagnostics.Tracing;
using Microsoft.Diagnostics.Tracing.Etlx;
using TokenSigningBench.Core.Text;
using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Processes;

/// <summary>Reads a stream of a process's events to its end, and makes a <see cref="Trace"/> of it.</summary>
/// <param name="endpoints">Null to keep our own tagged logins.</param>
internal sealed class Recording(string name, LoginEndpoints? endpoints)
{
    // Any watch ends in the middle of some requests, but seldom of one this old.
    private const double HungMs = 5000;

    public Recorder Recorder { get; } = new(endpoints);

    public EventReader Read(TraceLogEventSource source, TraceEventDispatcher described)
    {
        var reader = new EventReader(Recorder);
        reader.Subscribe(source, described);
        source.Process();
        return reader;
    }

    /// <param name="throttles">Null if the container's counters were not watched.</param>
    public Trace ToTrace(TraceLog log, EventReader reader, int lostEvents, IReadOnlyList<Throttle>? throttles)
    {
        var names = new FrameNames(log, reader.CommandLine);
        var spans = new SpanBuilder(Recorder, new(names.Of, stack => reader.Inlined.MissingFrom(stack, reader.CommandLine)));
        var pauses = (throttles ?? [])
            .Select(throttle =>
            {
                var startMs = (throttle.StartUtc - log.SessionStartTime.ToUniversalTime()).TotalMilliseconds;
                return new Doing(DoingKind.Throttled, startMs, startMs + throttle.Ms);
            })
            .ToList();
        var kept = Recorder.Requests.CountBy(request => request.Endpoint).ToDictionary();
        var requests = Recorder
            .Requests.OrderBy(request => request.StartMs)
            .Select(request => new TracedRequest(
                request.Endpoint,
                request.StartMs,
                request.EndMs - request.StartMs,
                request.Status,
                spans.Build(request, pauses)
            )
            {
                Login = request.Login,
                Weight = Math.Max(1, (double)Recorder.Seen(request.Endpoint) / kept[request.Endpoint]),
            })
            .ToList();

        List<string> notes = [];
        if (lostEvents > 0)
        {
            notes.Add(
                $"{Format.Count(lostEvents, "event was", "events were")} lost, as the server made them faster than they were read. Some time may be charged to the wrong cause: watch at a quieter hour."
            );
        }
        if (Recorder.FailedRequests > 0)
            notes.Add($"{Format.Count(Recorder.FailedRequests, "login request")} failed, and had no part in the times.");
        var hung = Recorder.Unfinished.Where(request => endpoints is not null && Recorder.LastSampleMs - request.StartMs > HungMs).ToList();
        if (hung.MinBy(request => request.StartMs) is { } oldest)
        {
            var age = Format.Time(Recorder.LastSampleMs - oldest.StartMs);
            notes.Add(
                $"{Format.Count(hung.Count, "login request")} never ended, and had no part in the times. {oldest.Endpoint} had run for {age}."
            );
        }

        var visible = Enum.GetValues<SpanKind>().Where(kind => kind != SpanKind.Throttled || throttles is not null).ToHashSet();
        return new(name, requests, visible) { Server = names.Server, Notes = notes };
    }
}

using Microsoft.Diagnostics.Tracing.Etlx;
using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Processes;

/// <summary>Turns a request's overlapping doings into spans that add up to its time.</summary>
internal sealed class SpanBuilder
{
    // With this share of its busy threads blocked, the pool had cores to spare and lacked only threads.
    private const double BlockedShare = 0.25;

    private readonly StackReader _stacks;
    private readonly Charge _backlog;
    private readonly string? _collector;

    public SpanBuilder(Recorder recorder, StackReader stacks)
    {
        _stacks = stacks;
        _collector = Commonest(recorder.CollectionTriggers);

        Dictionary<CallStackIndex, int> Where(Func<StackFacts, bool> test) =>
            recorder.Pool.DuringBacklog.Where(pair => test(stacks[pair.Key])).ToDictionary();
        var busy = Where(facts => !facts.Has(Marks.Idle)).Values.Sum();
        var locked = Where(facts => facts.Has(Marks.Lock));
        var held = Where(facts => facts.Has(Marks.Blocked | Marks.Lock));
        var kind = 2 * locked.Values.Sum() > held.Values.Sum() ? SpanKind.Lock : SpanKind.Starved;
        _backlog = busy > 0 && held.Values.Sum() >= BlockedShare * busy ? new(kind, Commonest(held)) : new(SpanKind.Queued);
    }

    public List<Span> Build(RecordedRequest request, IEnumerable<Doing> throttles)
    {
        // What outlasts the request is background work that it started and did not wait for.
        var doings = request
            .Doings.Where(doing => doing.Kind != DoingKind.Awaiting || doing.EndMs <= request.EndMs)
            .Concat(throttles.Where(doing => doing.EndMs > request.StartMs && doing.StartMs < request.EndMs))
            .OrderBy(doing => doing.StartMs)
            .ToList();
        var edges = doings
            .SelectMany(doing => new[] { doing.StartMs, doing.EndMs })
            .Append(request.StartMs)
            .Append(request.EndMs)
            .Where(ms => ms >= request.StartMs && ms <= request.EndMs)
            .Distinct()
            .Order()
            .ToList();

        List<Slice> slices = [];
        List<Doing> current = [];
        var next = 0;
        foreach (var (fromMs, toMs) in edges.Zip(edges.Skip(1)))
        {
            for (; next < doings.Count && doings[next].StartMs <= fromMs; next++)
                current.Add(doings[next]);
            current.RemoveAll(doing => doing.EndMs <= fromMs);
            var charge = new Instant(current, _stacks).Charge(LoginEndpoints.PostsForm(request.Endpoint), _backlog, _collector);
            slices.Add(new(fromMs, toMs - fromMs, charge with { Reported = charge.Reported ?? Nearest(charge, doings, fromMs) }));
        }

        return
        [
            .. slices
                .GroupBy(slice =>
                    (slice.Charge.Kind, slice.Charge.Reported, Caller: slice.Charge.Reported is null ? slice.Charge.Caller : null)
                )
                .Select(alike => Join([.. alike], request.StartMs)),
        ];
    }

    // Libraries report a statement when its first row is ready and a call when its headers are, so reading the rest follows.
    // Preparing one comes before it, so among the two nearest, the one made by the same method is preferred.
    private Doing? Nearest(Charge charge, List<Doing> doings, double atMs)
    {
        if (charge.Reporter is null)
            return null;

        var before = doings.FindLast(doing => doing.Kind == charge.Reporter && doing.StartMs <= atMs);
        var after = doings.Find(doing => doing.Kind == charge.Reporter && doing.StartMs > atMs);
        bool IsFromCaller(Doing? doing) => doing is not null && _stacks[doing.Stack].OwnMethod == charge.Caller;
        return IsFromCaller(after) && !IsFromCaller(before) ? after : before ?? after;
    }

    private static Span Join(List<Slice> slices, double requestStartMs)
    {
        var charge = slices[0].Charge;
        var ms = slices.Sum(slice => slice.Ms);
        var caller = slices
            .Where(slice => slice.Charge.Caller is not null)
            .GroupBy(slice => slice.Charge.Caller)
            .MaxBy(group => group.Sum(slice => slice.Ms))
            ?.Key;
        return new(charge.Kind, slices[0].StartMs - requestStartMs, ms, charge.Reported?.Subject?.Target, caller)
        {
            Shape = charge.Reported?.Subject?.Shape,
            Blocks = slices.Where(slice => slice.Charge.Blocks).Sum(slice => slice.Ms) > ms / 2,
        };
    }

    private string? Commonest(Dictionary<CallStackIndex, int> counts) =>
        counts
            .GroupBy(pair => _stacks[pair.Key].OwnMethod ?? _stacks[pair.Key].HostMethod, pair => pair.Value)
            .Where(group => group.Key is not null)
            .MaxBy(group => group.Sum())
            ?.Key;

    private sealed record Slice(double StartMs, double Ms, Charge Charge);
}

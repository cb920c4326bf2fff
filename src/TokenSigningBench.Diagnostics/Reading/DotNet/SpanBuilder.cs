using Microsoft.Diagnostics.Tracing.Etlx;
using TokenSigningBench.Diagnostics.Model;
using TokenSigningBench.Diagnostics.Reading.Stacks;

namespace TokenSigningBench.Diagnostics.Reading.DotNet;

/// <summary>Turns a request's overlapping intervals into spans that add up to its time.</summary>
internal sealed class SpanBuilder
{
    // With this share of its busy threads blocked, the pool had cores to spare and lacked only threads.
    private const double BlockedShare = 0.25;

    // Up to this share, the sampler is mostly waiting for threads to reach a safe point, and they work meanwhile.
    private const double UsualSamplingShare = 0.2;

    private readonly StackReader _stacks;
    private readonly IReadOnlyList<CpuShortage> _shortages;
    private readonly BurstProfile _bursts;
    private readonly double _samplingShare;
    private readonly Charge _backlog;
    private readonly string? _collector;
    private readonly List<Interval> _connecting;

    public SpanBuilder(
        RequestTracker tracker,
        StackReader stacks,
        IReadOnlyList<CpuShortage> shortages,
        BurstProfile bursts
    )
    {
        _bursts = bursts;
        (_stacks, _shortages, _samplingShare) = (stacks, shortages, tracker.Pauses.SamplingShare);
        _collector = Commonest(tracker.Pauses.CollectionTriggers);

        Dictionary<CallStackIndex, int> Where(Func<StackFacts, bool> test) =>
            tracker.Pool.DuringBacklog.Where(pair => test(stacks[pair.Key])).ToDictionary();
        var busy = Where(facts => !facts.Has(Marks.Idle)).Values.Sum();
        var locked = Where(facts => facts.Has(Marks.Lock));
        var held = Where(facts => facts.Has(Marks.Blocked | Marks.Lock));
        var kind = 2 * locked.Values.Sum() > held.Values.Sum() ? SpanKind.Lock : SpanKind.Starved;

        // With no samples, only threads that block are heard of. If none was, nothing shows what kept the others.
        _backlog =
            busy > 0 && held.Values.Sum() >= BlockedShare * busy ? new(kind, Commonest(held))
            : tracker.Pauses.WasSampled ? new(SpanKind.Queued)
            : new(SpanKind.Framework);
        _connecting = tracker.Others.Stretches.FindAll(each =>
            stacks[each.Stack].Library?.Work is { Kind: SpanKind.Network, Party: Party.Database }
        );
    }

    public List<Span> Build(RequestTimeline request, bool checksPassword)
    {
        // What outlasts a request that ended is background work that it started and did not wait for.
        var all = request.Intervals.OrderBy(interval => interval.StartMs).ToList();
        var intervals = all.FindAll(interval =>
            request.IsUnfinished || interval.EndMs <= request.EndMs || interval.Kind == IntervalKind.OnThread
        );
        var shortages = _shortages
            .Where(shortage => shortage.EndMs > request.StartMs && shortage.StartMs < request.EndMs)
            .ToList();
        var edges = intervals
            .SelectMany(interval => new[] { interval.StartMs, interval.EndMs })
            .Concat(shortages.SelectMany(shortage => new[] { shortage.StartMs, shortage.EndMs }))
            .Append(request.StartMs)
            .Append(request.EndMs)
            .Where(ms => ms >= request.StartMs && ms <= request.EndMs)
            .Distinct()
            .Order()
            .ToList();

        List<Slice> slices = [];
        List<Interval> current = [];
        var next = 0;
        var unseen = _bursts.Shares(request, checksPassword);
        foreach (var (fromMs, toMs) in edges.Zip(edges.Skip(1)))
        {
            for (; next < intervals.Count && intervals[next].StartMs <= fromMs; next++)
                current.Add(intervals[next]);
            current.RemoveAll(interval => interval.EndMs <= fromMs);
            if (BurstProfile.IsUnseen(current))
            {
                slices.AddRange(unseen.Select(place => new Slice((toMs - fromMs) * place.Share, place.Charge)));
                continue;
            }

            var slice = new TimeSlice(current, _stacks);
            var charge = Refine(slice.Charge(checksPassword, _backlog, _collector), request, fromMs, toMs);
            var (ms, coreWaitMs) = (toMs - fromMs, 0.0);
            void TakeOut(SpanKind kind, double share)
            {
                slices.Add(new(ms * share, new(kind)));
                coreWaitMs += kind == SpanKind.Watching ? 0 : ms * share;
                ms -= ms * share;
            }

            // Time that a thread waited for a core, or for our sampler, is not its method's.
            var isWork =
                slice.NeedsCpu && charge.Kind is not (SpanKind.Standstill or SpanKind.Starved or SpanKind.Lock);
            if (
                isWork
                && shortages.Find(shortage => shortage.StartMs <= fromMs && fromMs < shortage.EndMs) is { } shortage
            )
            {
                TakeOut(shortage.Kind, charge.Kind == SpanKind.Queued ? 1 : shortage.LostShare);
            }
            if (isWork && slice.RunsManagedCode && charge.Kind != SpanKind.Gc && _samplingShare > UsualSamplingShare)
                TakeOut(SpanKind.Watching, _samplingShare);
            slices.Add(
                new(
                    ms,
                    charge with
                    {
                        Reported = charge.Reported ?? Nearest(charge, all, fromMs),
                    },
                    charge.Kind == SpanKind.Queued ? 0 : coreWaitMs
                )
            );
        }

        var unfinished = request.IsUnfinished
            ? slices.Select(slice => slice.Charge).LastOrDefault(charge => charge.Kind != SpanKind.Framework)
            : null;
        return
        [
            .. slices
                .GroupBy(slice =>
                    (
                        slice.Charge.Kind,
                        slice.Charge.Reported,
                        Party: slice.Charge.Kind == SpanKind.Query ? null : slice.Charge.Party,
                        Caller: slice.Charge.Reported is null ? slice.Charge.Caller : null
                    )
                )
                .Select(alike =>
                    Join([.. alike]) with
                    {
                        IsUnfinished = alike.Any(slice => slice.Charge == unfinished),
                    }
                ),
        ];
    }

    private Charge Refine(Charge charge, RequestTimeline request, double fromMs, double toMs)
    {
        // SqlClient opens a new connection on a thread of its own, while the request waits as it would for a full pool.
        if (charge is { Kind: SpanKind.ConnectionWait, Party: Party.Database })
        {
            var connectingMs = _connecting.Sum(each =>
                Math.Max(0, Math.Min(toMs, each.EndMs) - Math.Max(fromMs, each.StartMs))
            );
            return connectingMs > (toMs - fromMs) / 2 ? charge with { Kind = SpanKind.Network, Holder = null } : charge;
        }

        // A wait for nothing that we know, beside a statement that outlives the request, is a time limit on that
        // statement.
        var isBareWait = charge is { Kind: SpanKind.OutgoingCall, Party: null, Reported: null };
        var query = isBareWait
            ? request.Intervals.Find(each =>
                each.Kind == IntervalKind.Querying && each.StartMs < toMs && each.EndMs > request.EndMs
            )
            : null;
        return query is null ? charge : new(SpanKind.Query, _stacks[query.Stack].OwnMethod ?? charge.Caller, query);
    }

    // Libraries report a statement when its first row is ready and a call when its headers are, so reading the rest
    // follows. Preparing one comes before it, so among the two nearest, the one made by the same method is preferred.
    private Interval? Nearest(Charge charge, List<Interval> intervals, double atMs)
    {
        if (charge.Reporter is null)
            return null;

        var before = intervals.FindLast(interval => interval.Kind == charge.Reporter && interval.StartMs <= atMs);
        var after = intervals.Find(interval => interval.Kind == charge.Reporter && interval.StartMs > atMs);
        bool IsFromCaller(Interval? interval) =>
            interval is not null && _stacks[interval.Stack].OwnMethod == charge.Caller;
        return IsFromCaller(after) && !IsFromCaller(before) ? after : before ?? after;
    }

    private static Span Join(List<Slice> slices)
    {
        string? Costliest(Func<Charge, string?> field) =>
            slices
                .GroupBy(slice => field(slice.Charge))
                .Where(group => group.Key is not null)
                .MaxBy(group => group.Sum(slice => slice.Ms))
                ?.Key;

        var charge = slices[0].Charge;
        var ms = slices.Sum(slice => slice.Ms);
        return new(
            charge.Kind,
            ms,
            charge.Reported?.Subject?.Target ?? Costliest(each => each.Target),
            Costliest(each => each.Caller)
        )
        {
            Shape = charge.Reported?.Subject?.Shape,
            Runs = charge.Reported?.Runs ?? 1,
            Party = slices.Where(slice => slice.Charge.Party is not null).MaxBy(slice => slice.Ms)?.Charge.Party,
            CoreWaitMs = slices.Sum(slice => slice.CoreWaitMs),
            Holder = Costliest(each => each.Holder),
            Blocks = slices.Where(slice => slice.Charge.Blocks).Sum(slice => slice.Ms) > ms / 2,
        };
    }

    private string? Commonest(Dictionary<CallStackIndex, int> counts) =>
        counts
            .GroupBy(pair => _stacks[pair.Key].OwnMethod ?? _stacks[pair.Key].HostMethod, pair => pair.Value)
            .Where(group => group.Key is not null)
            .MaxBy(group => group.Sum())
            ?.Key;

    private sealed record Slice(double Ms, Charge Charge, double CoreWaitMs = 0);
}

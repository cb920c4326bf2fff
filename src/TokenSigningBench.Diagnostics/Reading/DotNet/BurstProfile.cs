using System.Runtime.InteropServices;
using TokenSigningBench.Diagnostics.Model;
using TokenSigningBench.Diagnostics.Reading.Stacks;

namespace TokenSigningBench.Diagnostics.Reading.DotNet;

/// <summary>
/// Shares out the time that requests held a thread unsampled, by where bursts found the requests to the same route.
/// </summary>
/// <param name="start">When the watch's own clock began.</param>
internal sealed class BurstProfile(
    IReadOnlyList<StackSample> samples,
    DateTimeOffset start,
    Func<ulong[], List<Frame>> framesOf
)
{
    private readonly ILookup<int, StackSample> _byThread = samples.ToLookup(sample => sample.Thread);
    private readonly Dictionary<(string Method, string Path), List<ulong[]>> _byRoute = [];

    /// <summary>Where each thread stood last.</summary>
    public IEnumerable<(int Thread, List<Frame> Stack)> Latest =>
        _byThread.Select(thread => (thread.Key, framesOf(thread.Last().Addresses)));

    /// <summary>A thread has the request, and no event shows what for. Its callers await it all the while.</summary>
    public static bool IsUnseen(List<Interval> current) =>
        current.Exists(each => each.Kind == IntervalKind.Held)
        && current.TrueForAll(each => each.Kind is IntervalKind.Held or IntervalKind.Awaiting);

    public void Learn(RequestTimeline request)
    {
        var stacks = CollectionsMarshal.GetValueRefOrAddDefault(_byRoute, (request.Method, request.Path), out _) ??= [];
        stacks.AddRange(
            from held in request.Intervals
            where held.Kind == IntervalKind.Held
            from sample in _byThread[held.Thread]
            let atMs = (sample.At - start).TotalMilliseconds
            where held.Covers(atMs) && IsUnseen(request.Intervals.FindAll(each => each.Covers(atMs)))
            select sample.Addresses
        );
    }

    /// <summary>With too few samples in that route, all of it stays unexplained.</summary>
    public List<(Charge Charge, double Share)> Shares(RequestTimeline request, bool checksPassword)
    {
        var stacks = _byRoute.GetValueOrDefault((request.Method, request.Path)) ?? [];
        if (stacks.Count < Criteria.Fewest)
            return [(new(SpanKind.Framework), 1)];

        var places = stacks.CountBy(stack => TimeSlice.Of(framesOf(stack), checksPassword));
        return [.. places.Select(place => (place.Key, (double)place.Value / stacks.Count))];
    }
}

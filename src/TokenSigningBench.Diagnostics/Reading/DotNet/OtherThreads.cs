using Microsoft.Diagnostics.Tracing.Etlx;

namespace TokenSigningBench.Diagnostics.Reading.DotNet;

/// <summary>What the threads do that have no request which we saw begin.</summary>
internal sealed class OtherThreads
{
    private const int MostStretches = 50_000;

    private readonly Dictionary<int, Interval> _latest = [];
    private readonly HashSet<int> _moved = [];

    /// <summary>The times for which one of them kept one stack.</summary>
    public List<Interval> Stretches { get; } = [];

    /// <summary>The last stack of each.</summary>
    public IEnumerable<(int Thread, CallStackIndex Stack)> Latest =>
        _latest.Select(each => (each.Key, each.Value.Stack));

    public void Sampled(EventOrigin at, CallStackIndex stack)
    {
        if (_latest.TryGetValue(at.Thread, out var stretch) && stretch.Stack == stack)
        {
            stretch.EndMs = at.Ms;
            return;
        }

        _latest[at.Thread] = stretch = new(IntervalKind.OnThread, at.Ms, at.Ms) { Stack = stack };
        if (Stretches.Count < MostStretches)
            Stretches.Add(stretch);
    }

    /// <summary>It has taken up new work.</summary>
    public void Moved(int thread) => _moved.Add(thread);

    public bool HasMoved(int thread) => _moved.Contains(thread);
}

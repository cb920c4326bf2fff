using System.Runtime.InteropServices;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Counting;

/// <summary>What came before a request and what ran beside it. These only label it.</summary>
internal sealed class Surroundings
{
    // Requests arrive in about the order of their ends, so those that overlap one are among the latest.
    private readonly (double StartMs, double EndMs)[] _recent = new (double, double)[32];
    private readonly Dictionary<Step, History> _histories = [];
    private int _next;
    private int _starts;

    public void ServerStarted() => _starts++;

    public int AtOnce(double startMs, double endMs)
    {
        var atOnce = 1;
        foreach (var other in _recent)
            atOnce += other.StartMs <= startMs && startMs < other.EndMs ? 1 : 0;
        _recent[_next++ % _recent.Length] = (startMs, endMs);
        return atOnce;
    }

    /// <summary>A step is cold until its first request after a start or a quiet has ended.</summary>
    public Warmth WarmthOf(Step step, double startMs, double endMs)
    {
        ref var history = ref CollectionsMarshal.GetValueRefOrAddDefault(_histories, step, out var isKnown);
        var warmth =
            _starts > history.Starts ? Warmth.AfterStart
            : !isKnown ? Warmth.First
            : startMs - history.LatestMs > Criteria.Idle ? Warmth.AfterIdle
            : Warmth.Warm;
        if (warmth != Warmth.Warm)
            history = new(warmth, startMs, endMs, _starts, startMs);
        else if (history.ColdFromMs <= startMs && startMs < history.WarmFromMs)
            warmth = history.Warmth;
        history.LatestMs = Math.Max(history.LatestMs, startMs);
        return warmth;
    }

    private record struct History(Warmth Warmth, double ColdFromMs, double WarmFromMs, int Starts, double LatestMs);
}

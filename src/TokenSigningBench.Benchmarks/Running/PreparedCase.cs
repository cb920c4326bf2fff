using System.Diagnostics;
using BenchmarkDotNet.Engines;
using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Benchmarks.Running;

/// <summary>A checked case and the results of its rounds so far.</summary>
public sealed class PreparedCase
{
    private const double PlanningMs = 25;

    public PreparedCase(Case definition, Fixtures fixtures)
    {
        Definition = definition;
        Operation = definition.Prepare(fixtures);
        Clock = new(Operation);
        Plan();
        if (WorkElsewhere.NeedsWallClock(Operation.Clock, CallMs, () => Operation.Invoke()))
        {
            Operation = Operation with { Clock = Common.Statistics.Clock.Wall };
            (Clock, CallMs) = (new(Operation), double.MaxValue);
            Plan();
        }
    }

    public Case Definition { get; }
    public Operation Operation { get; }

    /// <summary>A rough time per call, used only to plan the samples.</summary>
    public double CallMs { get; private set; } = double.MaxValue;

    /// <summary>
    /// The least that any call allocated. In-process, BenchmarkDotNet's diagnoser also counts the finalizer
    /// thread, and so charges a slow call that allocates 56 bytes with several kilobytes.
    /// </summary>
    public long AllocatedBytes { get; private set; } = long.MaxValue;

    internal CaseClock Clock { get; }
    internal List<Round> Rounds { get; } = [];
    internal string? Failure { get; set; }

    /// <summary>BenchmarkDotNet's reports name the case by this.</summary>
    public override string ToString() => Definition.Id;

    /// <summary>Makes a few calls, to find their time and allocation.</summary>
    internal void Plan()
    {
        var planning = Stopwatch.StartNew();
        while (planning.Elapsed.TotalMilliseconds < PlanningMs)
        {
            var allocated = GC.GetTotalAllocatedBytes(precise: true);
            var startMs = Clock.ReadMs();
            Operation.Invoke();
            CallMs = Math.Clamp(Clock.ReadMs() - startMs, 1e-4, CallMs);
            AllocatedBytes = Math.Min(AllocatedBytes, GC.GetTotalAllocatedBytes(precise: true) - allocated);
        }
    }

    internal sealed record Round(int Number, RunResults Results, double WallMs);
}

using System.Diagnostics;
using BenchmarkDotNet.Engines;

namespace TokenSigningBench.Benchmarks.Running;

/// <summary>A checked, warmed-up case and the results of its rounds so far.</summary>
public sealed class PreparedCase
{
    private PreparedCase(Case definition, Operation operation)
    {
        Definition = definition;
        Operation = operation;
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

    internal List<RunResults> Rounds { get; } = [];

    internal string? Failure { get; set; }

    public static PreparedCase Create(Case definition, Fixtures fixtures, Rigour rigour)
    {
        var prepared = new PreparedCase(definition, definition.Prepare(fixtures));

        // The runtime promotes a hot method in steps, about 100 ms apart, so a sample's time of calls comes first.
        var warmUp = Stopwatch.StartNew();
        while (warmUp.Elapsed.TotalMilliseconds < rigour.SampleMs)
            prepared.CallOnce();
        return prepared;
    }

    /// <summary>BenchmarkDotNet's reports name the case by this.</summary>
    public override string ToString() => Definition.Id;

    private void CallOnce()
    {
        var allocated = GC.GetTotalAllocatedBytes(precise: true);
        var started = Stopwatch.GetTimestamp();
        Operation.Invoke();
        CallMs = Math.Clamp(Stopwatch.GetElapsedTime(started).TotalMilliseconds, 1e-4, CallMs);
        AllocatedBytes = Math.Min(AllocatedBytes, GC.GetTotalAllocatedBytes(precise: true) - allocated);
    }
}

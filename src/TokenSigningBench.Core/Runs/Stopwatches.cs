using System.Diagnostics;

namespace TokenSigningBench.Core.Runs;

/// <summary>Quick timings, for commands that must answer in seconds. Benchmarks use BenchmarkDotNet.</summary>
public static class Stopwatches
{
    public static double OnceMs(Action work)
    {
        var started = Stopwatch.GetTimestamp();
        work();
        return Stopwatch.GetElapsedTime(started).TotalMilliseconds;
    }

    public static double FastestMs(Action work, int times) => Enumerable.Range(0, times).Min(_ => OnceMs(work));
}

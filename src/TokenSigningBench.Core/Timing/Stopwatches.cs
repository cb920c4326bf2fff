using System.Diagnostics;
using TokenSigningBench.Core.Runs;

namespace TokenSigningBench.Core.Timing;

/// <summary>Quick timings, for commands that must answer in seconds. Benchmarks use BenchmarkDotNet.</summary>
public static class Stopwatches
{
    /// <summary>Stands in for the clock, so that a test can pin what is concluded from timings.</summary>
    public static AsyncLocal<Func<Work, double>?> Invented { get; } = new();

    public static double OnceMs(Action work)
    {
        var started = Stopwatch.GetTimestamp();
        work();
        return Stopwatch.GetElapsedTime(started).TotalMilliseconds;
    }

    /// <summary>
    /// The lower quartile of the calls that fit in about 60 ms, of at least three unless they are slow. Other load only adds
    /// time.
    /// </summary>
    public static double TypicalMs(Action work)
    {
        List<double> samples = [];
        for (var totalMs = 0.0; totalMs < 60 || (samples.Count < 3 && totalMs < 400); totalMs += samples[^1])
            samples.Add(OnceMs(work));
        return samples.Order().ElementAt(samples.Count / 4);
    }

    /// <summary>
    /// The mean of the calls that fit in about half a second, after one that warms up. A core's capacity depends on its slow
    /// moments too: on a shared host the same hash can take twice as long from one second to the next.
    /// </summary>
    public static double SustainedMs(Action work)
    {
        const double budgetMs = 500;
        var (firstMs, totalMs, calls) = (OnceMs(work), 0.0, 0);
        if (firstMs >= budgetMs)
            return firstMs;

        for (; totalMs < budgetMs; calls++)
            totalMs += OnceMs(work);
        return totalMs / calls;
    }

    public static double FastestMs(Action work, int times) => Enumerable.Range(0, times).Min(_ => OnceMs(work));
}

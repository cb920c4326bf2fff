using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Reading.DotNet;

/// <summary>What Linux counted for a process and its cores, between two readings.</summary>
/// <param name="RunMs">The time that its threads ran.</param>
/// <param name="WaitShare">The share of their time for which the threads that ran were kept waiting for a core.</param>
/// <param name="ThrottledShare">The share of the time for which its container's quota stopped it.</param>
/// <param name="OthersMs">What other processes, but for tsb, used of its cores.</param>
/// <param name="OursMs">What tsb used.</param>
internal sealed record CpuCounters(
    DateTimeOffset From,
    DateTimeOffset To,
    int Cores,
    double RunMs,
    double WaitShare,
    double ThrottledShare,
    double OthersMs,
    double OursMs
);

/// <summary>A time in which a process's threads were ready to run, and lost a share of it.</summary>
/// <param name="Kind">Who had the cores.</param>
internal sealed record CpuShortage(double StartMs, double EndMs, double LostShare, SpanKind Kind)
{
    // On any machine a thread waits a little, each time that it wakes.
    private const double LeastShare = 0.05;

    // With this share of its cores, a process is waiting for its own threads.
    private const double OwnShare = 0.75;

    public static IEnumerable<CpuShortage> Between(IEnumerable<CpuCounters> readings, DateTimeOffset start) =>
        from reading in readings
        let lostShare = Math.Max(reading.WaitShare, reading.ThrottledShare)
        where lostShare > LeastShare
        select new CpuShortage(
            (reading.From - start).TotalMilliseconds,
            (reading.To - start).TotalMilliseconds,
            lostShare,
            KindOf(reading)
        );

    private static SpanKind KindOf(CpuCounters reading)
    {
        if (reading.ThrottledShare > LeastShare)
            return SpanKind.Throttled;
        if (reading.RunMs > OwnShare * reading.Cores * (reading.To - reading.From).TotalMilliseconds)
            return SpanKind.Queued;
        return reading.OthersMs > reading.OursMs ? SpanKind.BusyHost : SpanKind.Watching;
    }
}

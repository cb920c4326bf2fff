using System.Globalization;

namespace TokenSigningBench.Core.Processes;

/// <summary>A time for which the CPU quota kept a process's threads from running.</summary>
public sealed record Throttle(DateTime StartUtc, double Ms);

/// <summary>One reading of a cgroup's cpu.stat.</summary>
/// <param name="Periods">How many periods have ended with the group throttled.</param>
/// <param name="SummedMs">For how long, summed over the CPUs. It grows only when a throttle ends.</param>
public sealed record ThrottleCounters(DateTime AtUtc, long Periods, double SummedMs)
{
    public static readonly TimeSpan PollInterval = TimeSpan.FromMilliseconds(20);

    // A CPU may overrun the quota by a scheduler tick, of up to 10 ms, and pays it back in the next period.
    private const double OverrunCpus = 0.15;

    /// <summary>Null if the text lacks the counters. Version 2 counts microseconds, and version 1 nanoseconds.</summary>
    public static ThrottleCounters? Parse(string? cpuStat, DateTime atUtc)
    {
        var lines = cpuStat?.Split('\n') ?? [];
        var periods = Counter(lines, "nr_throttled ");
        var summedMs = Counter(lines, "throttled_usec ") / 1e3 ?? Counter(lines, "throttled_time ") / 1e6;
        return periods is null || summedMs is null ? null : new(atUtc, periods.Value, summedMs.Value);
    }

    /// <summary>The throttles that ended between the readings, in order and never overlapping.</summary>
    public static IReadOnlyList<Throttle> Intervals(IReadOnlyList<ThrottleCounters> readings, CpuGroup group)
    {
        List<Throttle> throttles = [];
        var counted = readings.Count > 0 ? readings[0].Periods : 0;
        var lastEnd = DateTime.MinValue;
        foreach (var (before, after) in readings.Zip(readings.Skip(1)))
        {
            if (after.SummedMs <= before.SummedMs)
                continue;

            // The kernel counts a period before it adds the time, and a reading can fall between the two.
            var periods = Math.Max(1, after.Periods - counted);
            counted = after.Periods;
            var lost = TimeSpan.FromMilliseconds(LostByOneThread((after.SummedMs - before.SummedMs) / periods, group));

            // A throttle ends with its period, at some time since the last reading. A late reading was held by the same quota.
            var uncertainty = TimeSpan.FromTicks(Math.Min((after.AtUtc - before.AtUtc).Ticks, PollInterval.Ticks));
            for (var periodsAgo = periods - 1; periodsAgo >= 0; periodsAgo--)
            {
                var end = after.AtUtc - uncertainty / 2 - TimeSpan.FromMilliseconds(periodsAgo * group.PeriodMs);
                var start = end - lost > lastEnd ? end - lost : lastEnd;
                if (start >= end)
                    continue;

                throttles.Add(new(start, (end - start).TotalMilliseconds));
                lastEnd = end;
            }
        }

        return throttles;
    }

    // The kernel does not say how many CPUs it throttled. In one period they ran for the quota and then stood for the summed time,
    // so there were at least (quota + summed) / period of them. That is exact for CPUs that were busy all period, and else too few.
    private static double LostByOneThread(double summedMs, CpuGroup group)
    {
        var cpus = Math.Max(1, Math.Ceiling(group.QuotaCores + summedMs / group.PeriodMs - OverrunCpus));
        return Math.Min(summedMs / cpus, group.PeriodMs);
    }

    private static long? Counter(string[] lines, string label)
    {
        var line = Array.Find(lines, line => line.StartsWith(label, StringComparison.Ordinal));
        return long.TryParse(line?[label.Length..], CultureInfo.InvariantCulture, out var count) ? count : null;
    }
}

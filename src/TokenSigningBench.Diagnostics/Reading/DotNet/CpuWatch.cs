using System.Globalization;
using TokenSigningBench.Common.Files;

namespace TokenSigningBench.Diagnostics.Reading.DotNet;

/// <summary>
/// Polls Linux for how long a process's threads waited for a core, and for who had the cores meanwhile. It only reads.
/// </summary>
/// <param name="read">Returns a file's text, or null if it cannot be read.</param>
/// <param name="list">Returns the paths in a folder.</param>
internal sealed class CpuWatch(int processId, Func<string, string?> read, Func<string, string[]> list)
{
    // A quota's usual period. Each thread is a file to read, so a process with very many is read less often.
    private const int IntervalMs = 100;

    // USER_HZ is 100 on every architecture that .NET runs on.
    private const double TickMs = 10;

    // A CPU may overrun the quota by a scheduler tick, and pays it back in the next period.
    private const double OverrunCpus = 0.15;

    private readonly CpuGroup? _group = CpuGroup.Find(processId, read);

    /// <summary>Null if the system keeps no such counters.</summary>
    public static async Task<List<CpuCounters>?> RunAsync(int? processId, CancellationToken stop)
    {
        if (processId is not { } id || ProcFile.Read($"/proc/{id}/schedstat") is null)
            return null;

        var watch = new CpuWatch(id, ProcFile.Read, ProcFile.List);
        List<CpuCounters> counters = [];
        var before = watch.Read(DateTimeOffset.Now);
        while (!stop.IsCancellationRequested)
        {
            await Task.Delay(Math.Max(IntervalMs, before.Threads.Count), stop)
                .ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
            var after = watch.Read(DateTimeOffset.Now);
            counters.Add(watch.Between(before, after));
            before = after;
        }

        return counters;
    }

    public Reading Read(DateTimeOffset now)
    {
        // sched-stats.rst: the nanoseconds on a core, and those spent waiting for one.
        var threads =
            from task in list($"/proc/{processId}/task")
            let times = Numbers(read($"{task}/schedstat"))
            where times.Length >= 2
            select (task, (times[0] / 1e6, times[1] / 1e6));

        // proc_stat(5): user, nice and system time come first.
        var allowed = Field(read($"/proc/{processId}/status"), "Cpus_allowed_list:")
            .Split(',')
            .Select(range => Numbers(range.Replace('-', ' ')))
            .ToList();
        var cores = (read("/proc/stat") ?? "")
            .Split('\n')
            .Where(line => line is ['c', 'p', 'u', not ' ', ..])
            .Select(line => Numbers(line[3..]))
            .Where(row => allowed.Exists(range => range is [var first, ..] && first <= row[0] && row[0] <= range[^1]))
            .ToList();

        // Version 2 of cgroups counts microseconds, and version 1 nanoseconds.
        var stat = _group is null ? null : read($"{_group.Folder}/cpu.stat");
        var throttledMs =
            (Numbers(Field(stat, "throttled_usec")).Sum() / 1e3) + (Numbers(Field(stat, "throttled_time")).Sum() / 1e6);
        return new(
            now,
            threads.ToDictionary(),
            cores.Count,
            cores.Sum(row => row[1..4].Sum()) * TickMs,
            Environment.CpuUsage.TotalTime.TotalMilliseconds,
            throttledMs
        );
    }

    public CpuCounters Between(Reading before, Reading after)
    {
        var threads = after
            .Threads.Select(thread =>
            {
                var (runMs, waitMs) = before.Threads.GetValueOrDefault(thread.Key);
                return (RunMs: thread.Value.RunMs - runMs, WaitMs: thread.Value.WaitMs - waitMs);
            })
            .Where(thread => thread.RunMs > 0)
            .ToList();

        // Each thread counts by how much it ran, since one that only wakes now and then holds up no login.
        var runMs = threads.Sum(thread => thread.RunMs);
        var waitShare = threads.Sum(thread => thread.RunMs / runMs * thread.WaitMs / (thread.RunMs + thread.WaitMs));

        // The kernel sums the throttled time over CPUs, and does not say how many. They ran for the quota and stood for
        // the rest.
        var summedShare =
            Math.Max(0, after.ThrottledMs - before.ThrottledMs) / (after.At - before.At).TotalMilliseconds;
        var throttledShare =
            summedShare / Math.Max(1, Math.Ceiling((_group?.QuotaCores ?? 0) + summedShare - OverrunCpus));
        var oursMs = after.OursMs - before.OursMs;
        return new(
            before.At,
            after.At,
            after.Cores,
            runMs,
            waitShare,
            Math.Min(1, throttledShare),
            after.BusyMs - before.BusyMs - runMs - oursMs,
            oursMs
        );
    }

    private static string Field(string? text, string label) =>
        text?.Split('\n').FirstOrDefault(line => line.StartsWith(label, StringComparison.Ordinal))?[label.Length..]
        ?? "";

    private static double[] Numbers(string? text) =>
        [
            .. (text ?? "")
                .Split((char[]?)null, StringSplitOptions.RemoveEmptyEntries)
                .Select(word => double.Parse(word, CultureInfo.InvariantCulture)),
        ];

    internal sealed record Reading(
        DateTimeOffset At,
        Dictionary<string, (double RunMs, double WaitMs)> Threads,
        int Cores,
        double BusyMs,
        double OursMs,
        double ThrottledMs
    );
}

using System.Globalization;

namespace TokenSigningBench.Core.Runs;

/// <summary>Reads a Linux container's CPU quota (the kernel's cgroup-v2.rst and sched-bwc.rst).</summary>
public static class CpuQuota
{
    /// <summary>The tightest quota, in cores, of the process's group and its ancestors; null if there is none.</summary>
    /// <param name="read">Returns a file's text, or null if it does not exist.</param>
    public static double? Read(Func<string, string?> read)
    {
        var group =
            read("/proc/self/cgroup")?.Split('\n').FirstOrDefault(line => line.StartsWith("0::", StringComparison.Ordinal))?[3..] ?? "";
        var parts = group.Split('/', StringSplitOptions.RemoveEmptyEntries);
        var version2 = Enumerable
            .Range(0, parts.Length + 1)
            .Select(depth => read(string.Join('/', ["/sys/fs/cgroup", .. parts[..depth], "cpu.max"])));
        var version1 = $"{read("/sys/fs/cgroup/cpu/cpu.cfs_quota_us")} {read("/sys/fs/cgroup/cpu/cpu.cfs_period_us")}";
        return version2.Append(version1).Min(Parse);
    }

    // "quota period" in microseconds; the quota is "max" or -1 when there is none.
    private static double? Parse(string? text) =>
        text?.Split((char[]?)null, StringSplitOptions.RemoveEmptyEntries) is [var first, var second]
        && double.TryParse(first, CultureInfo.InvariantCulture, out var quota)
        && quota > 0
        && double.TryParse(second, CultureInfo.InvariantCulture, out var period)
        && period > 0
            ? quota / period
            : null;
}

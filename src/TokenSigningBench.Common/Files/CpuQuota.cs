using System.Globalization;

namespace TokenSigningBench.Common.Files;

/// <summary>Reads a Linux container's CPU quota (the kernel's cgroup-v2.rst and sched-bwc.rst).</summary>
public static class CpuQuota
{
    /// <summary>
    /// The tightest quota, in cores, of the process's group and its ancestors; null if there is none.
    /// </summary>
    /// <param name="read">Returns a file's text, or null if it does not exist.</param>
    public static double? Read(Func<string, string?> read)
    {
        var lines = read("/proc/self/cgroup")?.Split('\n') ?? [];
        var group =
            lines.FirstOrDefault(line => line.StartsWith("0::", StringComparison.Ordinal))?["0::".Length..] ?? "";
        var parts = group.Split('/', StringSplitOptions.RemoveEmptyEntries);
        var folders = Enumerable
            .Range(0, parts.Length + 1)
            .Select(depth => string.Join('/', ["/sys/fs/cgroup", .. parts[..depth]]));
        var version2 = folders.Select(folder => read($"{folder}/cpu.max"));
        var version1 = $"{read("/sys/fs/cgroup/cpu/cpu.cfs_quota_us")} {read("/sys/fs/cgroup/cpu/cpu.cfs_period_us")}";
        return version2.Append(version1).Min(Parse);
    }

    /// <summary>
    /// The cores of "quota period", both in microseconds; null for a quota of "max" or -1, which mean none.
    /// </summary>
    public static double? Parse(string? text) =>
        text?.Split(' ', StringSplitOptions.TrimEntries) is [var quota, var period]
            ? Positive(quota) / Positive(period)
            : null;

    private static double? Positive(string text) =>
        double.TryParse(text, CultureInfo.InvariantCulture, out var number) && number > 0 ? number : null;
}

namespace TokenSigningBench.Common.Files;

/// <summary>The cgroup whose CPU quota holds a process back (the kernel's cgroup-v2.rst and sched-bwc.rst).</summary>
public sealed record CpuGroup(string Folder, double QuotaCores)
{
    /// <summary>
    /// The group with the tightest quota among the process's own and its ancestors; null if none has one.
    /// </summary>
    /// <param name="read">Returns a file's text, or null if it cannot be read.</param>
    public static CpuGroup? Find(int processId, Func<string, string?> read)
    {
        // cgroups(7): "id:controllers:path", with no controllers for version 2. A version 1 hierarchy takes the
        // controller from it.
        var groups = Lines(read($"/proc/{processId}/cgroup"))
            .Select(line => line.Split(':', 3))
            .Where(row => row.Length == 3)
            .ToList();
        var version1 = groups.Find(row => NamesCpu(row[1]));
        var group = version1 ?? groups.Find(row => row[1].Length == 0);
        if (group is null)
            return null;

        // Our mounts show a container's ancestors from the host. From a sidecar only the container's own mounts show
        // its group.
        var ours = Mounts(read("/proc/self/mountinfo"), "", version1 is not null);
        var theirs = Mounts(read($"/proc/{processId}/mountinfo"), $"/proc/{processId}/root", version1 is not null);
        return ours.Concat(theirs)
            .SelectMany(mount => FoldersUpFrom(group[2], mount))
            .Select(folder => WithQuota(folder, read))
            .OfType<CpuGroup>()
            .MinBy(candidate => candidate.QuotaCores);
    }

    // proc_pid_mountinfo(5): the fourth and fifth fields are the mount's root and place; the last three its type,
    // source and options.
    private static IEnumerable<Mount> Mounts(string? mountInfo, string prefix, bool version1) =>
        from line in Lines(mountInfo)
        let fields = line.Split(' ')
        where fields.Length >= 10
        where version1 ? fields[^3] == "cgroup" && NamesCpu(fields[^1]) : fields[^3] == "cgroup2"
        select new Mount(fields[3], prefix + fields[4]);

    // The kernel writes both paths from the root of the reader's cgroup namespace, with ".." for what lies outside it.
    private static IEnumerable<string> FoldersUpFrom(string group, Mount mount)
    {
        var root = mount.Root.Split('/', StringSplitOptions.RemoveEmptyEntries);
        var path = group.Split('/', StringSplitOptions.RemoveEmptyEntries);
        var below = path.Skip(root.Length).ToArray();
        if (!path.Take(root.Length).SequenceEqual(root) || below.Contains(".."))
            yield break;

        for (var depth = below.Length; depth >= 0; depth--)
            yield return string.Join('/', below.Take(depth).Prepend(mount.Folder));
    }

    private static CpuGroup? WithQuota(string folder, Func<string, string?> read)
    {
        var limit =
            read($"{folder}/cpu.max") ?? $"{read($"{folder}/cpu.cfs_quota_us")} {read($"{folder}/cpu.cfs_period_us")}";
        return CpuQuota.Parse(limit) is { } cores ? new(folder, cores) : null;
    }

    private static bool NamesCpu(string list) => list.Split(',').Contains("cpu");

    private static string[] Lines(string? text) => text?.Split('\n', StringSplitOptions.RemoveEmptyEntries) ?? [];

    private sealed record Mount(string Root, string Folder);
}

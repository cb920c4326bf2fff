using TokenSigningBench.Common.Files;
using TokenSigningBench.Diagnostics.Model;
using TokenSigningBench.Diagnostics.Reading.DotNet;

namespace TokenSigningBench.Tests.Diagnostics.Processes;

public sealed class CpuWatchTests
{
    private const string HostMount = "35 24 0:30 / /sys/fs/cgroup rw,nosuid shared:9 - cgroup2 cgroup2 rw,nsdelegate\n";

    // Each row is 100 ms on two cores. Busy CPUs share a quota, and then each stands for the rest of the period.
    [Theory]
    [InlineData(99, 1, 0, 0, null, 0)]
    [InlineData(25, 75, 175, 0, SpanKind.BusyHost, 0.75)]
    [InlineData(190, 190, 10, 0, SpanKind.Queued, 0.5)]
    [InlineData(50, 0, 0, 50, SpanKind.Throttled, 0.5)]
    [InlineData(50, 0, 0, 2 * 75, SpanKind.Throttled, 0.75)]
    public void A_wait_for_a_core_goes_to_whoever_had_it(
        int runMs,
        int waitMs,
        int othersMs,
        int throttledMs,
        SpanKind? kind,
        double lostShare
    )
    {
        var files = Host();
        files["/sys/fs/cgroup/pod/cpu.max"] = "50000 100000\n";
        files["/proc/7/status"] = "Name:\tdotnet\nCpus_allowed_list:\t0,2-2\n";
        var watch = new CpuWatch(7, files.GetValueOrDefault, _ => ["/proc/7/task/8"]);
        CpuWatch.Reading Read(int after)
        {
            files["/proc/7/task/8/schedstat"] =
                $"{(900 + (after * runMs)) * 1_000_000L} {after * waitMs * 1_000_000L} 5\n";
            files["/proc/stat"] =
                $"cpu  9 9 9 9\ncpu0 {after * (runMs + othersMs) / 10} 0 0 9\ncpu1 {after * 99} 0 0 9\ncpu2 0 0 0 9\nintr 1\n";
            files["/sys/fs/cgroup/pod/cpu.stat"] = $"nr_throttled 7\nthrottled_usec {after * throttledMs * 1000}\n";
            return watch.Read(DateTimeOffset.UnixEpoch.AddMilliseconds(100 * after)) with { OursMs = 0 };
        }

        var shortage = CpuShortage
            .Between([watch.Between(Read(0), Read(1))], DateTimeOffset.UnixEpoch)
            .SingleOrDefault();

        Assert.Equal((kind, lostShare), (shortage?.Kind, shortage?.LostShare ?? 0));
    }

    [Theory]
    [InlineData("max 100000\n", "50000 100000\n", "/sys/fs/cgroup/pod/app", 0.5)]
    [InlineData("150000 100000\n", "max 100000\n", "/sys/fs/cgroup/pod", 1.5)]
    [InlineData("100000 100000\n", "100000 50000\n", "/sys/fs/cgroup/pod", 1.0)]
    [InlineData("50000 100000\n", "50000 100000\n", "/sys/fs/cgroup/pod/app", 0.5)]
    [InlineData("max 100000\n", "max 100000\n", null, null)]
    public void The_tightest_quota_of_a_group_and_its_ancestors_is_watched(
        string pod,
        string app,
        string? folder,
        double? cores
    )
    {
        var files = Host();
        files["/sys/fs/cgroup/pod/cpu.max"] = pod;
        files["/sys/fs/cgroup/pod/app/cpu.max"] = app;

        var group = CpuGroup.Find(7, files.GetValueOrDefault);

        Assert.Equal((folder, cores), (group?.Folder, group?.QuotaCores));
    }

    [Fact]
    public void A_sidecar_watches_the_servers_quota_and_not_its_own()
    {
        var files = new Dictionary<string, string>
        {
            ["/proc/7/cgroup"] = "0::/../app\n",
            ["/proc/self/mountinfo"] = HostMount,
            ["/proc/7/mountinfo"] = "71 70 0:30 /../app /sys/fs/cgroup ro - cgroup2 cgroup rw\n",
            ["/sys/fs/cgroup/cpu.max"] = "10000 100000\n",
            ["/proc/7/root/sys/fs/cgroup/cpu.max"] = "100000 50000\n",
        };

        Assert.Equal(new("/proc/7/root/sys/fs/cgroup", 2), CpuGroup.Find(7, files.GetValueOrDefault));
    }

    [Fact]
    public void A_version_1_container_has_its_group_at_the_top_of_the_mount()
    {
        var files = new Dictionary<string, string>
        {
            ["/proc/7/cgroup"] = "5:cpuset:/other\n4:cpu,cpuacct:/docker/abc\n0::/\n",
            ["/proc/self/mountinfo"] =
                "40 36 0:33 /docker/abc /sys/fs/cgroup/cpu,cpuacct ro master:11 - cgroup cgroup rw,cpu,cpuacct\n",
            ["/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us"] = "25000\n",
            ["/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us"] = "100000\n",
        };

        Assert.Equal(new("/sys/fs/cgroup/cpu,cpuacct", 0.25), CpuGroup.Find(7, files.GetValueOrDefault));
    }

    private static Dictionary<string, string> Host() =>
        new() { ["/proc/7/cgroup"] = "0::/pod/app\n", ["/proc/self/mountinfo"] = HostMount };
}

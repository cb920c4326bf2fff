using TokenSigningBench.Core.Processes;

namespace TokenSigningBench.Tests.Processes;

public sealed class ThrottleTests
{
    private const string HostMount = "35 24 0:30 / /sys/fs/cgroup rw,nosuid shared:9 - cgroup2 cgroup2 rw,nsdelegate\n";

    private static readonly DateTime Zero = new(2026, 1, 1, 0, 0, 0, DateTimeKind.Utc);

    [Fact]
    public void Both_versions_of_the_counters_give_milliseconds()
    {
        const string Version1 = "nr_periods 90\nnr_throttled 7\nthrottled_time 351500000\nnr_bursts 0\nburst_time 0\n";

        Assert.Equal(new(Zero, 7, 351.5), ThrottleCounters.Parse(Version1, Zero));
        Assert.Equal(new(Zero, 7, 351.5), ThrottleCounters.Parse(Version2(7, 351.5), Zero));
        Assert.Null(ThrottleCounters.Parse("usage_usec 1\nuser_usec 1\nsystem_usec 0\n", Zero));
        Assert.Null(ThrottleCounters.Parse(null, Zero));
    }

    // Busy CPUs share the quota, and then each stands for the rest of the 100 ms.
    [Theory]
    [InlineData(0.5, 50, 50)]
    [InlineData(0.5, 54, 54)]
    [InlineData(0.5, 12, 12)]
    [InlineData(0.5, 2 * 75, 75)]
    [InlineData(2, 4 * 50, 50)]
    [InlineData(1, 16 * 93.75, 93.75)]
    [InlineData(0.01, 110, 100)]
    public void A_throttle_is_what_one_thread_lost_and_ends_when_the_counters_move(double quota, double summedMs, double lostMs)
    {
        var throttle = Assert.Single(
            Intervals(quota, At(180, 3, 900), At(200, 3, 900), At(220, 4, 900 + summedMs), At(240, 4, 900 + summedMs))
        );

        Assert.Equal(new(Zero.AddMilliseconds(210 - lostMs), lostMs), throttle);
    }

    [Fact]
    public void A_late_reading_gives_one_throttle_for_each_period() =>
        Assert.Equal([From(50, 50), From(150, 50), From(250, 50)], Intervals(0.5, At(0, 0, 0), At(310, 3, 150)));

    [Fact]
    public void A_reading_between_the_period_and_its_time_loses_nothing() =>
        Assert.Equal([From(60, 50)], Intervals(0.5, At(80, 0, 0), At(100, 1, 0), At(120, 1, 50)));

    [Fact]
    public void Time_that_arrives_in_two_readings_is_not_lost_twice() =>
        Assert.Equal([From(40, 50), From(90, 20)], Intervals(0.5, At(80, 0, 0), At(100, 1, 50), At(120, 1, 100)));

    [Fact]
    public void Counters_that_stand_still_give_nothing()
    {
        Assert.Empty(Intervals(0.5, At(0, 9, 400), At(20, 9, 400)));
        Assert.Empty(Intervals(0.5));
    }

    [Theory]
    [InlineData("max 100000\n", "50000 100000\n", "/sys/fs/cgroup/pod/app", 0.5)]
    [InlineData("150000 100000\n", "max 100000\n", "/sys/fs/cgroup/pod", 1.5)]
    [InlineData("100000 100000\n", "100000 50000\n", "/sys/fs/cgroup/pod", 1.0)]
    [InlineData("50000 100000\n", "50000 100000\n", "/sys/fs/cgroup/pod/app", 0.5)]
    [InlineData("max 100000\n", "max 100000\n", null, null)]
    public void The_tightest_quota_of_a_group_and_its_ancestors_is_watched(string pod, string app, string? folder, double? cores)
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

        Assert.Equal(new("/proc/7/root/sys/fs/cgroup", 2, 50), CpuGroup.Find(7, files.GetValueOrDefault));
    }

    [Fact]
    public void A_version_1_container_has_its_group_at_the_top_of_the_mount()
    {
        var files = new Dictionary<string, string>
        {
            ["/proc/7/cgroup"] = "5:cpuset:/other\n4:cpu,cpuacct:/docker/abc\n0::/\n",
            ["/proc/self/mountinfo"] = "40 36 0:33 /docker/abc /sys/fs/cgroup/cpu,cpuacct ro master:11 - cgroup cgroup rw,cpu,cpuacct\n",
            ["/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us"] = "25000\n",
            ["/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us"] = "100000\n",
        };

        Assert.Equal(new("/sys/fs/cgroup/cpu,cpuacct", 0.25, 100), CpuGroup.Find(7, files.GetValueOrDefault));
    }

    [Fact]
    public async Task A_watch_reports_only_what_was_throttled_while_it_ran()
    {
        var files = Host();
        files["/sys/fs/cgroup/pod/cpu.max"] = "50000 100000\n";
        var stat = Version2(40, 2000);
        await using var watch = ThrottleWatch.Start(
            7,
            path => path == "/sys/fs/cgroup/pod/cpu.stat" ? stat : files.GetValueOrDefault(path)
        );
        Assert.NotNull(watch);

        stat = Version2(41, 2150);

        Assert.Equal(75, Assert.Single(await watch.StopAsync()).Ms);
        Assert.Equal(0.5, watch.QuotaCores);
    }

    [Fact]
    public void There_is_no_watch_without_a_process_or_its_counters()
    {
        var files = Host();
        files["/sys/fs/cgroup/pod/cpu.max"] = "50000 100000\n";

        Assert.Null(ThrottleWatch.Start(7, files.GetValueOrDefault));
        Assert.Null(ThrottleWatch.Start(int.MaxValue));
    }

    private static Dictionary<string, string> Host() =>
        new() { ["/proc/7/cgroup"] = "0::/pod/app\n", ["/proc/self/mountinfo"] = HostMount };

    private static string Version2(int throttled, double summedMs) =>
        "usage_usec 4501210\nuser_usec 4100020\nsystem_usec 401190\ncore_sched.force_idle_usec 0\nnr_periods 90\n"
        + $"nr_throttled {throttled}\nthrottled_usec {(long)(summedMs * 1000)}\nnr_bursts 0\nburst_usec 0\n";

    private static ThrottleCounters? At(int ms, int throttled, double summedMs) =>
        ThrottleCounters.Parse(Version2(throttled, summedMs), Zero.AddMilliseconds(ms));

    private static Throttle From(int startMs, double ms) => new(Zero.AddMilliseconds(startMs), ms);

    private static IReadOnlyList<Throttle> Intervals(double quota, params ThrottleCounters?[] readings) =>
        ThrottleCounters.Intervals([.. readings.OfType<ThrottleCounters>()], new CpuGroup("", quota, 100));
}

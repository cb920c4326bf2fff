using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Files;

namespace TokenSigningBench.Tests.Benchmarks.Runs;

public sealed class RunFolderTests
{
    private static readonly DateTimeOffset Noon = new(2026, 1, 2, 13, 0, 0, TimeSpan.FromHours(1));

    [Theory]
    [InlineData("web-01", "20260102-120000-web-01")]
    [InlineData("../a:b*?\\c. ", "20260102-120000-a-b-c")]
    [InlineData("日本", "20260102-120000")]
    public void A_name_is_safe_on_every_system(string label, string name) =>
        Assert.Equal(name, RunFolder.Name(Noon, label));

    [Fact]
    public void Two_runs_never_share_a_folder()
    {
        using var temp = new TempFolder();
        using var first = RunFolder.ClaimBelow(temp.Root, Noon, "x");
        using var second = RunFolder.ClaimBelow(temp.Root, Noon, "x");

        Assert.Equal(first.Location + "-2", second.Location);
        Assert.Throws<InputException>(() => RunFolder.Claim(first.Location));
    }

    [Theory]
    [InlineData("/sys/fs/cgroup/cpu.max", "150000 100000\n", 1.5)]
    [InlineData("/sys/fs/cgroup/pods/cpu.max", "50000 100000\n", 0.5)]
    [InlineData("/sys/fs/cgroup/pods/one/cpu.max", "max 100000\n", null)]
    [InlineData("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "200000\n", 2.0)]
    [InlineData("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n", null)]
    public void The_cpu_quota_is_read_from_either_cgroup_version(string path, string content, double? cores)
    {
        var files = new Dictionary<string, string>
        {
            ["/proc/self/cgroup"] = "0::/pods/one\n",
            ["/sys/fs/cgroup/cpu/cpu.cfs_period_us"] = "100000\n",
            [path] = content,
        };

        Assert.Equal(cores, CpuQuota.Read(files.GetValueOrDefault));
    }
}

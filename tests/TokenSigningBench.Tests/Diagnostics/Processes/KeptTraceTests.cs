using TokenSigningBench.Diagnostics.Model;
using TokenSigningBench.Diagnostics.Reading.DotNet;

namespace TokenSigningBench.Tests.Diagnostics.Processes;

public sealed class KeptTraceTests
{
    [Fact]
    public async Task A_full_disk_ends_the_watch_with_an_answer_and_the_server_can_stop()
    {
        Assert.SkipUnless(File.Exists("/dev/full"), "Only Linux has /dev/full.");
        var token = TestContext.Current.CancellationToken;
        await using var app = await Applications.StartAsync(Applications.Identity);
        await using var target = ProcessTarget.ById(app.Pid);
        await using var full = new FileStream(
            "/dev/full",
            FileMode.Open,
            FileAccess.Write,
            FileShare.ReadWrite,
            bufferSize: 0
        );
        using var watch = await ProcessWatch.StartAsync(target, new([]), new(new([])), full, token);

        await watch.Ended.WaitAsync(TimeSpan.FromSeconds(30), token);
        var watched = await watch.StopAsync();

        Assert.Equal(CaveatKind.KeepFailed, Assert.Single(watched.Evidence.Caveats).Kind);
        await app.StopAsync().WaitAsync(TimeSpan.FromSeconds(30), token);
    }
}

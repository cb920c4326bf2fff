namespace TokenSigningBench.Core.Processes;

/// <summary>Polls a process's cgroup for the times at which its CPU quota stopped it. It only reads.</summary>
public sealed class ThrottleWatch : IAsyncDisposable
{
    private readonly CpuGroup _group;
    private readonly Func<string, string?> _read;
    private readonly PeriodicTimer _timer = new(ThrottleCounters.PollInterval);
    private readonly Task<List<ThrottleCounters>> _polling;

    private ThrottleWatch(CpuGroup group, Func<string, string?> read, ThrottleCounters first)
    {
        _group = group;
        _read = read;
        _polling = PollAsync(first);
    }

    public double QuotaCores => _group.QuotaCores;

    /// <summary>Null if the process has no CPU quota, or its cgroup cannot be read.</summary>
    public static ThrottleWatch? Start(int processId) => OperatingSystem.IsLinux() ? Start(processId, ProcFile.Read) : null;

    /// <param name="read">Returns a file's text, or null if it cannot be read.</param>
    public static ThrottleWatch? Start(int processId, Func<string, string?> read) =>
        CpuGroup.Find(processId, read) is { } group && Counters(group, read) is { } first ? new(group, read, first) : null;

    public async Task<IReadOnlyList<Throttle>> StopAsync()
    {
        _timer.Dispose();
        return ThrottleCounters.Intervals(await _polling, _group);
    }

    public async ValueTask DisposeAsync()
    {
        _timer.Dispose();
        await _polling;
    }

    private static ThrottleCounters? Counters(CpuGroup group, Func<string, string?> read) =>
        ThrottleCounters.Parse(read($"{group.Folder}/cpu.stat"), DateTime.UtcNow);

    private async Task<List<ThrottleCounters>> PollAsync(ThrottleCounters first)
    {
        List<ThrottleCounters> readings = [first];
        var running = true;
        while (running)
        {
            running = await _timer.WaitForNextTickAsync().ConfigureAwait(false);

            // The group is removed when its container exits; what was read until then still counts.
            if (Counters(_group, _read) is { } reading)
                readings.Add(reading);
        }

        return readings;
    }
}

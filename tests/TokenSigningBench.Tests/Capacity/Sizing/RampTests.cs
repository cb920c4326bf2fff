using TokenSigningBench.Capacity.Load;
using TokenSigningBench.Client;

namespace TokenSigningBench.Tests.Capacity.Sizing;

/// <summary>An invented server of four cores, whose logins cost 20 ms and take 40.</summary>
public sealed class RampTests
{
    private const int Cores = 4;
    private const double CpuMs = 20;

    private double _seconds;

    private double MostPerSecond { get; set; } = Cores * 1000 / CpuMs;

    private double CoreWaitMs { get; set; }

    private double CompilesForSeconds { get; set; }

    [Fact]
    public async Task Logins_are_doubled_until_the_cores_are_full()
    {
        var found = await MeasureAsync();

        Assert.Equal(
            (CpuMs, 20, 200, 16, Cores),
            (found.CpuMs, found.WaitMs, found.PerSecond, found.AtOnce, found.BusyCores)
        );
        Assert.False(found.HasCpuToSpare);
        Assert.Empty(found.Warnings);
    }

    [Theory]
    [InlineData(0, true, "^$")]
    [InlineData(3 * CpuMs, false, "Other processes held this machine's cores")]
    public async Task Idle_cores_are_spare_unless_the_server_waited_for_them(
        double coreWaitMs,
        bool isSpare,
        string warning
    )
    {
        (MostPerSecond, CoreWaitMs) = (60, coreWaitMs);

        var found = await MeasureAsync();

        Assert.Equal((CpuMs, isSpare), (found.CpuMs, found.HasCpuToSpare));
        Assert.Matches(warning, string.Concat(found.Warnings));
    }

    [Theory]
    [InlineData(40, CpuMs, "^$")]
    [InlineData(600, 25, "will fall by 20% or more")]
    public async Task It_warms_while_the_server_compiles_or_says_how_far_the_cost_will_fall(
        double seconds,
        double cpuMs,
        string warning
    )
    {
        CompilesForSeconds = seconds;

        var found = await MeasureAsync();

        Assert.Equal(cpuMs, found.CpuMs);
        Assert.Matches(warning, string.Concat(found.Warnings));
        Assert.InRange(_seconds, 60, 75);
    }

    private async Task<Saturation> MeasureAsync()
    {
        var ramp = await Ramp.RunAsync(Load, peakPerSecond: 100, spentSeconds: 0, _ => { });
        return Saturation.Of(ramp, new LoginSettings { Trust = null! }, Cores, freeCores: double.MaxValue);
    }

    private Task<Stretch> Load(int atOnce, double seconds, double? perSecond)
    {
        var logins = (int)(seconds * (perSecond ?? Math.Min(atOnce * 25, MostPerSecond)));
        var compilingShare = _seconds < CompilesForSeconds ? 0.2 : 0;
        _seconds += seconds;
        var cpuMs = logins * CpuMs / (1 - compilingShare);
        Stretch stretch = new(
            atOnce,
            [.. Enumerable.Repeat(40.0, logins)],
            seconds,
            cpuMs,
            logins * CoreWaitMs,
            OwnCores: 0
        );
        return Task.FromResult(stretch with { CompilingShare = compilingShare });
    }
}

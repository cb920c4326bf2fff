namespace TokenSigningBench.Capacity.Load;

/// <param name="perSecond">Null for as many logins as the server can take.</param>
internal delegate Task<Stretch> MakeLoad(int atOnce, double seconds, double? perSecond = null);

/// <summary>The stretches of load from which a server is sized.</summary>
/// <param name="Warm">The last of the warm-up.</param>
/// <param name="Full">At saturation.</param>
/// <param name="Steady">Below saturation, near the peak's rate.</param>
/// <param name="Alone">One login at a time.</param>
/// <param name="IsLevel">More logins at once gave no more throughput.</param>
internal sealed record Ramp(Stretch Warm, Stretch Full, Stretch Steady, Stretch Alone, bool IsLevel)
{
    // A login's CPU time has settled when it falls by less than this from step to step.
    public const double Settled = 0.97;

    private const int MostAtOnce = 128;
    private const double StepSeconds = 3;
    private const double LeastWarmSeconds = 15;
    private const double MostWarmSeconds = 50;

    // The JIT optimises a method after some tens of calls, and again once it has a profile of it.
    private const int LeastWarmLogins = 600;
    private const double MeasureSeconds = 10;
    private const double InTurnSeconds = 4;

    // As shares of the throughput at saturation. Below the least, too few logins would be counted.
    private const double LeastSteadyLoad = 0.3;
    private const double MostSteadyLoad = 0.7;

    // Twice as many at once must give this much more throughput, or it has levelled off.
    private const double Gain = 1.25;

    /// <param name="spentSeconds">The time that has gone already, which shortens the warm-up.</param>
    public static async Task<Ramp> RunAsync(
        MakeLoad load,
        double peakPerSecond,
        double spentSeconds,
        Action<string> progress
    )
    {
        progress("Warming the server up");
        var (warm, isLevel) = await WarmAsync(load, spentSeconds);

        progress($"Saturating it with {warm.AtOnce} logins at once");
        var full = await load(warm.AtOnce, MeasureSeconds);

        // The idler a server is, the more it spends on each login, as its threads spin and its caches go cold.
        progress("Measuring it below saturation");
        var perSecond = Math.Clamp(peakPerSecond, LeastSteadyLoad * full.PerSecond, MostSteadyLoad * full.PerSecond);
        var steady = await load(full.AtOnce, MeasureSeconds, perSecond);
        return new(warm, full, steady, await load(1, InTurnSeconds), isLevel);
    }

    // Doubles the logins at once until the throughput levels off, and then holds them until their cost has settled.
    private static async Task<(Stretch Last, bool IsLevel)> WarmAsync(MakeLoad load, double seconds)
    {
        var step = await load(2, StepSeconds);
        seconds += step.Seconds;
        var (isLevel, isWarm, logins) = (false, false, 0);
        while (!isWarm && seconds + step.Seconds < MostWarmSeconds)
        {
            var grows = !isLevel && step.AtOnce < MostAtOnce;
            var next = await load(grows ? 2 * step.AtOnce : step.AtOnce, StepSeconds);
            seconds += next.Seconds;
            logins += next.LoginsMs.Count;

            var hasSettled = !grows && !next.IsCompiling && next.CpuMs > Settled * step.CpuMs;
            isWarm = hasSettled && seconds > LeastWarmSeconds && logins >= LeastWarmLogins;
            isLevel |= grows && next.PerSecond < Gain * step.PerSecond;
            step = next;
        }

        return (step, isLevel);
    }
}

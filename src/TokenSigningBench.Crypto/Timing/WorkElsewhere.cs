using TokenSigningBench.Common.Statistics;

namespace TokenSigningBench.Crypto.Timing;

/// <summary>One stretch of work by both clocks.</summary>
public readonly record struct Reading(double CpuMs, double WallMs)
{
    public static Reading Of(Action run)
    {
        var (wallStartMs, cpuStartMs) = (Clock.Wall.ReadMs(), Clock.ThreadCpu.ReadMs());
        run();
        var cpuMs = Math.Max(Clock.ThreadCpu.ReadMs() - cpuStartMs, 1e-6);
        return new(cpuMs, Clock.Wall.ReadMs() - wallStartMs);
    }
}

/// <summary>
/// Finds out whether a call hands its work to another process or a device, where the thread's CPU clock cannot see it.
/// Windows signs inside lsass with a certificate's key and with every ECDSA key, and an HSM signs in itself.
/// </summary>
public static class WorkElsewhere
{
    /// <summary>How a report says so.</summary>
    public const string InWords = "by the wall clock, as the work is done outside this process";

    // Handing work over takes far less CPU than this.
    private const double LongestHandOverMs = 20;

    /// <summary>How many calls a probe makes.</summary>
    public const int Calls = 5;

    private const double ClearlyLonger = 1.5;

    /// <param name="callMs">What one call took by <paramref name="clock"/>.</param>
    public static bool NeedsWallClock(Clock clock, double callMs, Action run) =>
        clock == Clock.ThreadCpu && callMs < LongestHandOverMs && IsDoneBy(run);

    /// <summary>
    /// After each call it computes for as long as the call did, to see what waiting for a core adds just then.
    /// </summary>
    public static bool IsDoneBy(Action run)
    {
        List<Reading> calls = [],
            computing = [];
        for (var count = 0; count < Calls; count++)
        {
            var call = Reading.Of(run);
            calls.Add(call);
            computing.Add(Reading.Of(() => Compute(call.CpuMs)));
        }

        return IsShownBy(calls, computing);
    }

    /// <summary>
    /// Whether even the quietest call took clearly longer by the wall clock than plain computing usually did.
    /// </summary>
    public static bool IsShownBy(IReadOnlyList<Reading> calls, IReadOnlyList<Reading> computing)
    {
        var quietest = calls.Min(call => call.WallMs) / calls.Min(call => call.CpuMs);
        return quietest > ClearlyLonger * computing.Select(spin => spin.WallMs / spin.CpuMs).Median();
    }

    private static void Compute(double cpuMs)
    {
        var endMs = Clock.ThreadCpu.ReadMs() + cpuMs;
        while (Clock.ThreadCpu.ReadMs() < endMs)
            Thread.SpinWait(10);
    }
}

using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Audit.Calibration;

/// <summary>
/// Finds the strongest setting in a budget as cryptsetup does: probe, extrapolate, measure the answer, correct it.
/// </summary>
internal sealed class SettingSearch(
    HashBudget budget,
    PasswordScheme scheme,
    HashImplementation implementation,
    HashTimer timer,
    CancellationToken cancellation
)
{
    private const double ProbeMs = 20;

    // An answer may use from 93% to 100% of the target, so the search aims between.
    private const double Floor = 0.93;
    private const double Middle = 0.97;

    public double TargetMs => budget.TargetMs;

    public double SpentMs { get; private set; }

    /// <summary>
    /// Finds a setting that takes about the target, or <paramref name="longestMs"/> if there is no time to measure
    /// that.
    /// </summary>
    public Workload Aim(double longestMs)
    {
        scheme.CheckKnownAnswer(implementation);
        var tried = Time(Strongest(256), calls: 3);
        for (var work = 3 * 256.0; tried.Cost.Ms < Math.Min(ProbeMs, budget.TargetMs / 2); work *= 3)
            tried = Time(Strongest(work), calls: 3);

        // Memory that outgrows the caches makes a hash dearer than a small probe says, so that is tried at full size.
        var targetMs = Math.Min(budget.TargetMs, longestMs);
        tried =
            scheme.MemoryBytes(tried.Setting) > 0
                ? Time(Correct(tried, targetMs), calls: 1)
                : Time(tried.Setting, calls: 7);
        return HashTimer.Describe(Correct(tried, targetMs), implementation);
    }

    /// <summary>Keeps the setting if its measured cost is just inside the target, and otherwise scales it.</summary>
    public CalibratedSetting Settle(Workload aimed, UnitCost measured)
    {
        var tried = new Trial(aimed.Hash ?? throw new ArgumentException("It is no hash.", nameof(aimed)), measured);
        var best = measured.Ms / budget.TargetMs is >= Floor and <= 1 ? tried.Setting : Correct(tried, budget.TargetMs);
        var cost =
            best == tried.Setting ? measured : measured.Extrapolate(scheme.Work(best) / scheme.Work(tried.Setting));
        return new(best, implementation, cost) { Needs = Owasp.IsMet(best) ? null : ShortfallOf(new(best, cost)) };
    }

    /// <summary>Times a setting again, and settles it anew if it was clearly slower than expected.</summary>
    public (CalibrationCheck Check, CalibratedSetting Setting) Check(CalibratedSetting chosen, double mostMs)
    {
        cancellation.ThrowIfCancellationRequested();
        var setting = chosen.Setting;
        var cost = timer.Time(setting, implementation, new(mostMs / 2, Calls: 1), mostMs);
        var check = new CalibrationCheck(chosen.MeasuredMs, cost.Ms);
        return (
            check,
            check.IsSteady || cost.Ms < chosen.MeasuredMs
                ? chosen
                : Settle(HashTimer.Describe(setting, implementation), cost)
        );
    }

    private HashSetting Strongest(double work) =>
        scheme.Strongest(work, budget.MemoryPerHashKiB)
        ?? throw new InvalidOperationException($"{scheme} cannot be tuned.");

    // A cost that doubles at each step is not aimed: it takes the highest step that fits.
    private HashSetting Correct(Trial tried, double targetMs) =>
        Strongest(scheme.Work(tried.Setting) * targetMs / tried.Cost.Ms * (tried.Setting.Cost is null ? Middle : 1));

    private Trial Time(HashSetting setting, int calls)
    {
        cancellation.ThrowIfCancellationRequested();
        var cost = timer.Run(setting, implementation, Effort.Exactly(calls));
        SpentMs += calls * cost.Ms;
        return new(setting, cost);
    }

    private Shortfall ShortfallOf(Trial best)
    {
        var minimum = Owasp.For(scheme.Name).OrderBy(scheme.MemoryBytes).First();

        // A tiny setting's time is mostly fixed cost, so it is a poor one to scale from.
        var probe = best.Cost.Ms >= ProbeMs ? best : Time(scheme.Shrink(minimum, 50_000), calls: 2);
        var ms = probe.Cost.Ms * scheme.Work(minimum) / scheme.Work(probe.Setting) / Middle;
        return budget.ShortOf(minimum, ms);
    }

    private sealed record Trial(HashSetting Setting, UnitCost Cost);
}

using TokenSigningBench.Core.Passwords;
using TokenSigningBench.Core.Timing;

namespace TokenSigningBench.Core.Calibration;

/// <summary>Finds the strongest setting in a budget as cryptsetup does: probe, extrapolate, measure the answer, correct it.</summary>
internal sealed class SettingSearch(
    HashBudget budget,
    PasswordScheme scheme,
    HashImplementation implementation,
    HashTimer timer,
    CancellationToken cancellation
)
{
    private const double ProbeMs = 20;
    private const int MostCorrections = 6;

    // An answer may use from 93% to 100% of the target, so the search aims between.
    private const double Floor = 0.93;
    private const double Aim = 0.97;

    public double SpentMs { get; private set; }

    public CalibratedSetting Run(double allowedMs)
    {
        scheme.CheckKnownAnswer(implementation);
        var targetMs = budget.TargetMs;
        var tried = Time(Strongest(256), calls: 3);
        for (var work = 3 * 256.0; tried.Cost.Ms < Math.Min(ProbeMs, targetMs / 2); work *= 3)
            tried = Time(Strongest(work), calls: 3);

        for (var correction = 0; correction < MostCorrections; correction++)
        {
            var leftMs = allowedMs - SpentMs;
            if (tried.Cost.Ms / targetMs is >= Floor and <= 1 || Correct(tried) == tried.Setting || leftMs < targetMs)
                break;
            tried = Time(Correct(tried), calls: (int)Math.Clamp(leftMs / 2 / targetMs, 1, 3));
        }

        // If it is still off, the time ran out, perhaps because one run would be longer than all that there is.
        var best = tried.Cost.Ms / targetMs is >= 0.9 and <= 1 ? tried.Setting : Correct(tried);
        var cost = best == tried.Setting ? tried.Cost : tried.Cost.Extrapolate(scheme.Work(best) / scheme.Work(tried.Setting));
        return new(best, implementation, cost) { Needs = Owasp.IsMet(best) ? null : ShortfallOf(new(best, cost)) };
    }

    private HashSetting Strongest(double work) =>
        scheme.Strongest(work, budget.MemoryPerHashKiB) ?? throw new InvalidOperationException($"{scheme} cannot be tuned.");

    // A cost that doubles at each step is not aimed: it takes the highest step that fits.
    private HashSetting Correct(Trial tried) =>
        Strongest(scheme.Work(tried.Setting) * budget.TargetMs / tried.Cost.Ms * (tried.Setting.Cost is null ? Aim : 1));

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
        var ms = probe.Cost.Ms * scheme.Work(minimum) / scheme.Work(probe.Setting) / Aim;
        var cores = budget.CoresFor(ms);
        var memory = scheme.MemoryBytes(minimum) * Math.Max(budget.Cores, cores ?? 0);
        return new(minimum, ms, cores, memory > budget.MemoryBytes ? memory : null);
    }

    private sealed record Trial(HashSetting Setting, UnitCost Cost);
}

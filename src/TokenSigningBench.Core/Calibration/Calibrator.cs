using TokenSigningBench.Core.Passwords;
using TokenSigningBench.Core.Text;
using TokenSigningBench.Core.Timing;

namespace TokenSigningBench.Core.Calibration;

/// <summary>Finds the strongest setting in a budget as cryptsetup does: probe, extrapolate, measure the answer, correct it.</summary>
/// <param name="timeMs">Runs a setting once. Tests invent the answer.</param>
public sealed class Calibrator(HashBudget budget, Func<HashSetting, HashImplementation, double> timeMs)
{
    // The time for all the measuring, which leaves start-up and the signing keys inside 15 s.
    private const double TotalMs = 11_000;
    private const double ProbeMs = 20;

    // An answer may use from 93% to 100% of the target, so the search aims between.
    private const double Floor = 0.93,
        Aim = 0.97;

    private double _spentMs;

    /// <summary>The implementations to calibrate: a scheme's name or a family's (<c>pbkdf2</c>), or null for the usual ones.</summary>
    public static IReadOnlyList<(PasswordScheme Scheme, HashImplementation Implementation)> Candidates(string? name)
    {
        var tunable = PasswordSchemes.All.Where(scheme => scheme.Strongest(1, Argon2Scheme.LeastMemoryKiB) is not null).ToList();
        string[] families = ["pbkdf2", "argon2"];
        var chosen =
            name is null || families.Contains(name, StringComparer.OrdinalIgnoreCase)
                ? tunable.Where(scheme =>
                    scheme != Pbkdf2Scheme.Sha1 && scheme.Name.StartsWith(name ?? "", StringComparison.OrdinalIgnoreCase)
                )
                :
                [
                    tunable.Find(scheme => scheme == PasswordSchemes.Find(name))
                        ?? throw Names.Unknown("scheme to calibrate", name, tunable.Select(scheme => scheme.Name).Prepend("pbkdf2")),
                ];
        return
        [
            .. chosen.SelectMany(
                scheme => scheme is Pbkdf2Scheme pbkdf2 ? [pbkdf2.Framework, pbkdf2.Fast] : scheme.Implementations.Take(1),
                (scheme, implementation) => (scheme, implementation)
            ),
        ];
    }

    public IReadOnlyList<CalibratedSetting> Run(
        IReadOnlyList<(PasswordScheme Scheme, HashImplementation Implementation)> candidates,
        CancellationToken cancellation
    ) =>
        [
            .. candidates.Select(
                (candidate, done) => Calibrate(candidate.Scheme, candidate.Implementation, Share(candidates.Count - done), cancellation)
            ),
        ];

    // What one candidate leaves unused goes to the rest.
    private double Share(int candidatesLeft) => Math.Min((TotalMs - _spentMs) / candidatesLeft, TotalMs / 2);

    private CalibratedSetting Calibrate(
        PasswordScheme scheme,
        HashImplementation implementation,
        double leftMs,
        CancellationToken cancellation
    )
    {
        HashSetting Strongest(double work) => scheme.Strongest(work, budget.MemoryPerHashKiB)!;

        // Whatever else the machine does only adds time, so the fastest of a few runs is the cost.
        double Time(HashSetting setting, int times) =>
            Enumerable
                .Range(0, times)
                .Min(run =>
                {
                    cancellation.ThrowIfCancellationRequested();
                    var ms = timeMs(setting, implementation);
                    leftMs -= ms;
                    _spentMs += ms;
                    return ms;
                });

        var target = budget.TargetMs;
        var (setting, ms) = (Strongest(1), 0.0);
        for (var work = 256.0; ms < Math.Min(ProbeMs, target / 2); work *= 3)
            ms = Time(setting = Strongest(work), times: 3);

        // A cost that doubles at each step is not aimed: it takes the highest step that fits.
        HashSetting Next() => Strongest(scheme.Work(setting) * target / ms * (setting.Cost is null ? Aim : 1));
        for (
            var attempt = 0;
            attempt < 6 && !(ms >= Floor * target && ms <= target) && Next() is var next && next != setting && leftMs >= target;
            attempt++
        )
        {
            ms = Time(setting = next, times: (int)Math.Clamp(leftMs / 2 / target, 1, 3));
        }

        // Out of time, perhaps because one run would be longer than all that there is.
        var last = ms > target || ms < 0.9 * target ? Next() : setting;
        var timing = new UnitCost(
            ms * scheme.Work(last) / scheme.Work(setting),
            last == setting ? TimingSource.Measured : TimingSource.Extrapolated
        );
        return new(last, implementation, timing)
        {
            Needs = Owasp.IsMet(last) ? null : ShortfallOf(scheme, last, timing.Ms, minimum => Time(minimum, times: 2)),
        };
    }

    private Shortfall ShortfallOf(PasswordScheme scheme, HashSetting best, double bestMs, Func<HashSetting, double> time)
    {
        var minimum = Owasp.For(scheme.Name).MinBy(scheme.MemoryBytes)!;

        // A tiny setting's time is mostly fixed cost, so it is a poor one to scale from.
        var probe = bestMs >= ProbeMs ? best : scheme.Shrink(minimum, 50_000);
        var ms = (probe == best ? bestMs : time(probe)) * scheme.Work(minimum) / scheme.Work(probe) / Aim;
        var cores = budget.CoresFor(ms);
        var memory = scheme.MemoryBytes(minimum) * Math.Max(budget.Cores, cores ?? 0);
        return new(minimum, ms, cores, memory > budget.MemoryBytes ? memory : null);
    }
}

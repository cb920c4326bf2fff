using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Benchmarks.Reports;

/// <summary>
/// The highest cost of one scheme that fits a budget on a run's machine, from the settings that the run timed.
/// </summary>
/// <param name="Setting">Null if none fits.</param>
public sealed record BudgetFit(
    string Run,
    double BudgetMs,
    string Scheme,
    HashSetting? Setting,
    double? Ms,
    TimingSource? Source
)
{
    public bool MeetsMinimum => Setting is not null && Owasp.IsMet(Setting);

    public static List<BudgetFit> Of(IEnumerable<Run> runs, double budgetMs) =>
        [
            .. runs.SelectMany(run =>
                HashesOf(run)
                    .GroupBy(hash => hash.Setting.Scheme)
                    .Select(timed => Fit(run.Label, PasswordSchemes.Get(timed.Key), [.. timed], budgetMs))
            ),
        ];

    private static IEnumerable<Timed> HashesOf(Run run) =>
        run
            .Measurements.Select(m =>
                m.Work is { IsOneHash: true, Hash: { } hash } ? new Timed(hash, m.CostMs, TimingSource.Measured) : null
            )
            .OfType<Timed>();

    private static BudgetFit Fit(string run, PasswordScheme scheme, List<Timed> timed, double budgetMs)
    {
        // The setting whose time is nearest the budget scales best.
        var nearest = timed.OrderBy(hash => Math.Abs(Math.Log(hash.Ms / budgetMs))).First();
        var msPerWork = nearest.Ms / scheme.Work(nearest.Setting);

        // A memory-hard hash's time does not follow its memory, so only what was measured is offered.
        var scaled =
            scheme.MemoryBytes(nearest.Setting) > 0 ? null : scheme.Strongest(budgetMs / msPerWork, memoryKiB: 0);
        if (scaled is not null && !timed.Exists(hash => hash.Setting == scaled))
            timed.Add(new(scaled, msPerWork * scheme.Work(scaled), TimingSource.Extrapolated));

        var best = timed.Where(hash => hash.Ms <= budgetMs).MaxBy(hash => hash.Ms);
        return new(run, budgetMs, scheme.Name, best?.Setting, best?.Ms, best?.Source);
    }

    private sealed record Timed(HashSetting Setting, double Ms, TimingSource Source);
}

using TokenSigningBench.Core.Costs;
using TokenSigningBench.Core.Inputs;
using TokenSigningBench.Core.Live;
using TokenSigningBench.Core.Load;
using TokenSigningBench.Core.Passwords;
using TokenSigningBench.Core.Runs;
using TokenSigningBench.Core.Servers;
using TokenSigningBench.Core.Signing;
using TokenSigningBench.Core.Timing;

namespace TokenSigningBench.Core.Sizing;

/// <summary>Finds each cost in the saved runs, which may be the real server's, and otherwise times it on this machine.</summary>
public sealed class CostSources(IReadOnlyList<Run> runs, ServerProfile server)
{
    // The same key may both sign and decrypt, and must not be shown with two times.
    private readonly Dictionary<object, SizedCost> _timed = [];

    /// <summary>The whole cost of a request, from the fastest clean step of a load run.</summary>
    public CostPart? Whole(string kind) =>
        Step(kind) is ({ } load, var label)
            ? new(CostPart.Whole, load.CpuMsPerRequest!.Value, $"measured under load in run '{label}'")
            : null;

    /// <summary>Why the whole cost may be wrong, if it may.</summary>
    public string? Caution(string kind) =>
        Step(kind) is ({ } load, var label) && load.Caution() is { } caution
            ? $"The cost of a {kind} is that of run '{label}'. {caution}"
            : null;

    public SizedCost Hash(HashSetting setting, bool fast)
    {
        var scheme = PasswordSchemes.Get(setting.Scheme);
        var implementation = fast && scheme is Pbkdf2Scheme pbkdf2 ? pbkdf2.Fast : scheme.Implementations[0];
        var what = scheme.Describe(setting);

        // The costliest case of the scheme has the least fixed cost to scale.
        var saved = Saved(work =>
                work is { PasswordLength: null, Hash: { } hash }
                && hash.Scheme == setting.Scheme
                && work.Implementation == implementation.Name
            )
            .OrderBy(found => found.Case.Work.Hash != setting)
            .ThenByDescending(found => found.Case.MeanMs)
            .FirstOrDefault();
        var native = saved.Case is { Work.Hash: { } measured }
            ? new(
                what,
                saved.Case.MeanMs * scheme.Work(setting) / scheme.Work(measured),
                $"{(measured == setting ? "measured in" : "extrapolated from")} run '{saved.Label}'"
            )
            : Here(what, (setting, implementation.Name), () => HashTimer.Time(setting, implementation, Stopwatches.SustainedMs));
        return CostModel.ForServer(server, native, setting, null);
    }

    public SizedCost Sign(KeySpec key)
    {
        var algorithm = SigningAlgorithms.For(key);
        var saved = Saved(work => work.Key == key && work.Algorithm == algorithm.Name)
            .FirstOrDefault(found => found.Case.Id.StartsWith("signing/", StringComparison.Ordinal));
        var native = saved.Case is not null
            ? new(key.DisplayName, saved.Case.MeanMs, $"measured in run '{saved.Label}'")
            : Here(key.DisplayName, key, () => SigningTimer.TimeStandIn(algorithm, key, Stopwatches.SustainedMs));
        return CostModel.ForServer(server, native, null, key);
    }

    /// <summary>The average over a user table, whose commonest settings are timed and the rest scaled.</summary>
    public SizedCost Hash(IReadOnlyList<HashCost> table, bool fast)
    {
        if (table is [var only])
            return Hash(only.Setting, fast);

        var leaders = table
            .GroupBy(hash => hash.Scheme)
            .ToDictionary(scheme => scheme.Key, scheme => (Timed: scheme.First(), Cost: Hash(scheme.First().Setting, fast)));
        var ms =
            table.Sum(hash =>
                Math.Max(1, hash.Count) * hash.Verify.Ms * leaders[hash.Scheme].Cost.Ms / leaders[hash.Scheme].Timed.Verify.Ms
            ) / table.Sum(hash => Math.Max(1, hash.Count));
        return new($"the average of {table.Count} stored settings", ms, leaders[table[0].Scheme].Cost.Source);
    }

    private (LoadResult? Load, string Label) Step(string kind) =>
        runs.SelectMany(run => run.Measurements, (run, m) => (m.Load, run.Label))
            .Where(step => step.Load is { CpuMsPerRequest: > 0, Errors: 0 } load && load.Scenario == kind)
            .OrderBy(step => step.Load!.Overloaded)
            .ThenByDescending(step => step.Load!.Throughput)
            .FirstOrDefault();

    private SizedCost Here(string what, object work, Func<UnitCost> time)
    {
        if (_timed.TryGetValue(work, out var cost))
            return cost;

        var timing = time();
        return _timed[work] = new(what, timing.Ms, timing.Source.InWords());
    }

    private IEnumerable<(Measurement Case, string Label)> Saved(Func<Work, bool> matches) =>
        runs.SelectMany(
            run => run.Measurements.Where(m => m.Work is { Threads: null, GcMode: null } && matches(m.Work)),
            (run, m) => (m, run.Label)
        );
}

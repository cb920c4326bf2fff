using TokenSigningBench.Audit.Costs;
using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Crypto.Signing;
using TokenSigningBench.Crypto.Timing;
using TokenSigningBench.Pbkdf2;

namespace TokenSigningBench.Capacity.Sizing;

/// <summary>Finds an operation's cost in the saved runs, and otherwise times it on this machine.</summary>
internal sealed class CostFinder(IReadOnlyList<Run> runs, ServerProfile server, ISampler sampler)
{
    private readonly HashTimer _hashes = new(sampler);
    private readonly SigningTimer _signatures = new(sampler, Effort.Sustained);
    private readonly Dictionary<(HashSetting, HashImplementation), UnitCost> _timed = [];

    public OperationCost Sign(KeySpec key)
    {
        var algorithm = SigningAlgorithms.For(key).Name;
        var saved = Saved(m =>
            m.Work.Key == key && m.Work.Algorithm == algorithm && m.Id.StartsWith("signing/", StringComparison.Ordinal)
        );
        return OperationCost.Of(server, key, saved.FirstOrDefault()?.Cost ?? _signatures.TimeStandIn(key));
    }

    public OperationCost Hash(HashSetting setting, Hasher hasher) =>
        OperationCost.Of(server, setting, Native(setting, hasher));

    private UnitCost Native(HashSetting setting, Hasher hasher)
    {
        var scheme = PasswordSchemes.Get(setting.Scheme);
        var pbkdf2 = scheme as Pbkdf2Scheme;
        var implementation = pbkdf2?.Of(hasher) ?? scheme.Implementations[0];
        var pooled = hasher == Hasher.Pooled ? pbkdf2 : null;

        // A batch fills the same lanes, and older runs have only that.
        string?[] savedNames = pooled is null ? [implementation.Name] : [implementation.Name, CaseNames.Batch];

        // The very setting, or else the costliest, which has the least fixed cost to scale.
        var saved = Saved(m =>
                m.Work.PasswordLength is null
                && m.Work.Hash?.Scheme == setting.Scheme
                && savedNames.Contains(m.Work.Implementation)
            )
            .MaxBy(found => (found.Work.Hash == setting, found.Cost.Ms));
        if (saved is { Work.Hash: { } measured, Cost: var cost })
        {
            if (pooled is not null && Enum.TryParse<Pbkdf2Path>(saved.Work.Variant, out var path))
                cost = cost with { Lanes = pooled.Lanes(path) };
            return measured == setting ? cost : cost.Extrapolate(scheme.Work(setting) / scheme.Work(measured));
        }

        if (!_timed.TryGetValue((setting, implementation), out var here))
        {
            _timed[(setting, implementation)] = here = _hashes.Time(
                setting,
                implementation,
                _timed.Count == 0 ? Effort.Patient : Effort.Sustained
            );
        }

        var lanes = pooled is null ? 1 : sampler.Lanes(pooled);
        return here with { Ms = here.Ms / lanes, Lanes = lanes };
    }

    /// <summary>
    /// The average over a user table. Each scheme's commonest setting is timed at length, and scales the others' brief
    /// timings.
    /// </summary>
    public OperationCost Hash(IReadOnlyList<HashCost> table, Hasher hasher)
    {
        var commonest = Hash(table[0].Setting, hasher);
        if (table.Count == 1)
            return commonest;

        var schemes = table
            .DistinctBy(hash => hash.Scheme)
            .ToDictionary(hash => hash.Scheme, hash => (Cost: Hash(hash.Setting, hasher), BriefMs: hash.Verify.Ms));
        static double Users(HashCost hash) => Math.Max(1, hash.Count);
        double AverageMs(Func<OperationCost, double> ms) =>
            table.Sum(hash =>
                Users(hash) * hash.Verify.Ms * ms(schemes[hash.Scheme].Cost) / schemes[hash.Scheme].BriefMs
            ) / table.Sum(Users);

        var nativeMs = AverageMs(cost => cost.Native.Ms);
        return new(
            $"the average of {table.Count} stored settings",
            commonest.Native with
            {
                Ms = nativeMs,
                IsNoisy = schemes.Values.Any(scheme => scheme.Cost.Native.IsNoisy),
            },
            server.Speed is null ? null : AverageMs(cost => cost.ServerMs) / nativeMs
        )
        {
            IsGuess = schemes.Values.Any(scheme => scheme.Cost.IsGuess),
            SlowStartFactor =
                AverageMs(cost => cost.ServerMs * cost.SlowStartFactor) / AverageMs(cost => cost.ServerMs),
        };
    }

    private IEnumerable<SavedCost> Saved(Func<Measurement, bool> matches) =>
        from run in runs
        from m in run.Measurements
        where m.Work is { Threads: null, GcMode: null } && matches(m)
        let all = m.Sustained ?? new(m.MeanMs, m.StdDevMs)
        select new SavedCost(
            m.Work,
            new(m.CostMs, TimingSource.Measured)
            {
                Run = run.Label,
                Slowdown = Math.Max(1, all.MeanMs / m.CostMs),
                Variation = Math.Clamp(all.StdDevMs / Math.Max(all.MeanMs, m.CostMs), 0, 10),
                IsNoisy = m.Noisy,
                IsElsewhere = m.IsElsewhere,
            }
        );

    private sealed record SavedCost(Work Work, UnitCost Cost);
}

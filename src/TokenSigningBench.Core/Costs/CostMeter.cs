using System.Security.Cryptography;
using TokenSigningBench.Core.Inputs;
using TokenSigningBench.Core.Passwords;
using TokenSigningBench.Core.Signing;
using TokenSigningBench.Core.Timing;

namespace TokenSigningBench.Core.Costs;

/// <summary>Times a set-up's work on this machine, in a second or two however much the set-up holds.</summary>
public static class CostMeter
{
    private const int TimedPerScheme = 2,
        TimedKinds = 12;

    // Past this, a longer run would tell no more than scaling a shorter one.
    private const double LongestHashMs = 500;

    public static UnitCosts Measure(Setup setup, bool withReload, CancellationToken cancellation)
    {
        // A signature costs the same with any key of a kind, so each kind is timed once, with a real key if there is one.
        Dictionary<(KeySpec, string?), UnitCost?> signatures = [];
        Dictionary<KeySpec, UnitCost> standIns = [];
        UnitCost? Sign(FoundKey key)
        {
            cancellation.ThrowIfCancellationRequested();
            var algorithm = AlgorithmOf(key);
            var kind = (key.Spec, algorithm?.Name);
            if (!signatures.TryGetValue(kind, out var timing))
            {
                signatures[kind] = timing = algorithm is null
                    ? null
                    : (signatures.Count < TimedKinds ? TimeOwn(algorithm, key) : null) ?? StandIn(algorithm, key.Spec, standIns);
            }
            return key.Load is null && timing?.Source == TimingSource.Measured ? timing with { Source = TimingSource.StandIn } : timing;
        }

        var timings = setup
            .Keys.OrderBy(key => key.Load is null)
            .ToDictionary(key => key, Sign, (IEqualityComparer<FoundKey>)ReferenceEqualityComparer.Instance);
        var costs = new UnitCosts([.. setup.Keys.Select(key => new KeyCost(key, timings[key]))], TimeHashes(setup, cancellation));
        return costs with
        {
            UsualRsaMs = setup.Keys.Count > 0 ? Sign(new(SigningAlgorithms.RS256.DefaultKey))!.Ms : 0,
            FastHashMs = costs.Typical is { Scheme: Pbkdf2Scheme scheme } typical
                ? HashTimer.Time(typical.Setting, scheme.Fast, LongestHashMs / 5).Ms
                : null,
            ReloadMs = withReload ? TimeReload(costs.Signer?.Spec) : null,
        };
    }

    private static SigningAlgorithm? AlgorithmOf(FoundKey key) =>
        key
            .Algorithms.Select(SigningAlgorithms.Find)
            .Concat(SigningAlgorithms.All)
            .FirstOrDefault(algorithm => algorithm?.Accepts(key.Spec) == true);

    private static UnitCost? TimeOwn(SigningAlgorithm algorithm, FoundKey key)
    {
        // IdentityModel refuses some small keys, and a 16,384-bit one takes too long to time more than once.
        if (key.Load is null || key.Spec is { Type: KeyTypes.Rsa, Bits: < KeySpec.MinimumRsaBits or > 8192 })
            return null;

        try
        {
            using var loaded = key.Load();
            return SigningTimer.Time(algorithm, loaded);
        }
        catch (Exception error) when (error is MeasurementException or CryptographicException)
        {
            // Its parts do not belong together. A failure is never timed, so a stand-in is.
            return null;
        }
    }

    private static UnitCost StandIn(SigningAlgorithm algorithm, KeySpec spec, Dictionary<KeySpec, UnitCost> known)
    {
        var nearest =
            spec.Type == KeyTypes.Rsa ? KeySpec.Rsa(StandInKeys.Nearest(spec.Bits))
            : spec.Type == KeyTypes.Symmetric ? algorithm.DefaultKey
            : spec;
        if (!known.TryGetValue(nearest, out var timing))
            known[nearest] = timing = SigningTimer.TimeStandIn(algorithm, nearest);
        return SigningTimer.Scale(timing, nearest, spec);
    }

    private static List<HashCost> TimeHashes(Setup setup, CancellationToken cancellation)
    {
        var settings =
            setup.Hashes.Count > 0
                ? setup.Hashes.Select(pair => (Setting: pair.Key, Count: pair.Value))
                : setup
                    .Realms.Select(realm => realm.Policy)
                    .OfType<HashSetting>()
                    .Distinct()
                    .Select(policy => (Setting: policy, Count: 0L));

        // Among settings with equal counts the costliest leads, whatever order the rows came in.
        var ordered = settings
            .OrderByDescending(entry => entry.Count)
            .ThenByDescending(entry => PasswordSchemes.Get(entry.Setting.Scheme).Work(entry.Setting))
            .ThenBy(entry => entry.Setting.Scheme, StringComparer.Ordinal)
            .ToList();
        var timed = ordered
            .GroupBy(entry => entry.Setting.Scheme)
            .ToDictionary(
                scheme => scheme.Key,
                scheme =>
                    scheme
                        .Take(TimedPerScheme)
                        .Select(entry =>
                        {
                            cancellation.ThrowIfCancellationRequested();
                            var longestMs = entry == ordered[0] ? LongestHashMs : LongestHashMs / 3;
                            return new HashCost(
                                entry.Setting,
                                entry.Count,
                                HashTimer.Time(entry.Setting, PasswordSchemes.Get(scheme.Key).Implementations[0], longestMs)
                            );
                        })
                        .ToList()
            );

        // The costlier of the timed ones is the better to scale from: less of its time is fixed.
        return
        [
            .. ordered.Select(entry =>
                timed[entry.Setting.Scheme].Find(cost => cost.Setting == entry.Setting)
                ?? Scale(timed[entry.Setting.Scheme].MaxBy(cost => cost.Verify.Ms)!, entry.Setting, entry.Count)
            ),
        ];
    }

    private static HashCost Scale(HashCost from, HashSetting setting, long count)
    {
        // A tiny setting is nearly all fixed cost, and would overstate a large one many times.
        var (fromWork, work) = (from.Scheme.Work(from.Setting), from.Scheme.Work(setting));
        var ms = fromWork < 1000 && work > 10 * fromWork ? work * HashTimer.MsPerWork(from.Scheme) : from.Verify.Ms * work / fromWork;
        return new(setting, count, new(ms, TimingSource.Extrapolated));
    }

    private static double TimeReload(KeySpec? signer)
    {
        if (Stopwatches.Invented.Value is { } invented)
            return invented(new() { Variant = "reload" });

        using var rsa = StandInKeys.Create(StandInKeys.Nearest(signer is { Type: KeyTypes.Rsa } ? signer.Bits : KeySpec.MinimumRsaBits));
        var pfx = KeyCertificates.ThrowawayPfx(rsa);
        using var kept = SigningKey.FromPfx(pfx, KeyCertificates.ThrowawayPassword);
        var reload = IdToken.ReloadingSigner(
            SigningAlgorithms.RS256,
            () => SigningKey.FromPfx(pfx, KeyCertificates.ThrowawayPassword, cacheProviders: false)
        );
        return Math.Max(0, Stopwatches.TypicalMs(() => reload()) - SigningTimer.Time(SigningAlgorithms.RS256, kept).Ms);
    }
}

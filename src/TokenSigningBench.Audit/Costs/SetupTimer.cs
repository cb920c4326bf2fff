using System.Security.Cryptography;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Signing;
using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Audit.Costs;

/// <summary>Times a set-up's keys and hashes, in a second or two however many it holds.</summary>
public sealed class SetupTimer(ISampler sampler, CancellationToken cancellation)
{
    private const int TimedPerScheme = 2;
    private const int TimedKindsOfKey = 12;

    // Past this, a longer run would tell no more than scaling a shorter one.
    private const double LongestHashMs = 500;

    private readonly HashTimer _hashes = new(sampler);
    private readonly SigningTimer _signatures = new(sampler, Effort.Brief);
    private readonly Dictionary<(KeySpec, SigningAlgorithm), UnitCost> _kindsOfKey = [];

    public UnitCosts Measure(Setup setup, bool withReload)
    {
        // A signature costs the same with any key of a kind, so each kind is timed once, with a real key if there is
        // one.
        foreach (var key in setup.Keys.Where(key => key is { Load: not null, Holder: null }))
            Sign(key);

        var costs = new UnitCosts([.. setup.Keys.Select(Cost)], TimeHashes(PasswordHashes(setup)));
        var reloadedBits = costs.Signer is { Spec.Type: KeyTypes.Rsa } signer
            ? signer.Spec.Bits
            : KeySpec.MinimumRsaBits;
        return costs with
        {
            Library = sampler.Library,
            ClientSecrets = TimeHashes(setup.ClientSecrets),
            RecommendedKeyMs = setup.Keys.Any(key =>
                key.Spec.Type == KeyTypes.Rsa && key.Spec.Bits > RecommendedKey.Spec.Bits
            )
                ? Sign(new(RecommendedKey.Spec))?.Ms ?? 0
                : 0,
            UsualRsaMs = setup.Keys.Count > 0 ? Sign(new(SigningAlgorithms.RS256.DefaultKey))?.Ms ?? 0 : 0,
            FastHashMs = costs.Typical is { Scheme: Pbkdf2Scheme scheme } typical
                ? _hashes.Time(typical.Setting, scheme.Fast, Effort.Brief, LongestHashMs / 5).Ms
                : null,
            ReloadMs = withReload ? _signatures.ReloadMs(reloadedBits) : null,
        };
    }

    private KeyCost Cost(FoundKey key)
    {
        if (key is not { Holder: not null, Load: { } load, Algorithm: { } algorithm })
            return new(key, Sign(key));

        var speed = SignerTrial.Run(algorithm, load, cancellation);
        return new(key, speed.Cost) { Rates = speed.Rates };
    }

    private UnitCost? Sign(FoundKey key)
    {
        cancellation.ThrowIfCancellationRequested();
        if (key.Algorithm is not { } algorithm)
            return null;

        if (!_kindsOfKey.TryGetValue((key.Spec, algorithm), out var cost))
        {
            _kindsOfKey[(key.Spec, algorithm)] = cost =
                TimeOwn(algorithm, key) ?? _signatures.TimeStandIn(key.Spec, algorithm);
        }
        return key.Load is null && cost.Source == TimingSource.Measured
            ? cost with
            {
                Source = TimingSource.StandIn,
            }
            : cost;
    }

    private UnitCost? TimeOwn(SigningAlgorithm algorithm, FoundKey key)
    {
        // IdentityModel refuses some small keys, and a 16,384-bit one takes too long to time more than once.
        if (
            key.Load is null
            || _kindsOfKey.Count >= TimedKindsOfKey
            || key.Spec is { Type: KeyTypes.Rsa, Bits: < KeySpec.MinimumRsaBits or > 8192 }
        )
        {
            return null;
        }

        try
        {
            using var loaded = key.Load();
            return _signatures.Time(algorithm, loaded);
        }
        catch (Exception error) when (error is MeasurementException or CryptographicException)
        {
            // Its parts do not belong together. A failure is never timed, so a stand-in is.
            return null;
        }
    }

    private static IReadOnlyDictionary<HashSetting, long> PasswordHashes(Setup setup)
    {
        var policies = setup.Realms.Select(realm => realm.Policy).OfType<HashSetting>().Distinct();
        return setup.Hashes.Count > 0 ? setup.Hashes : policies.ToDictionary(policy => policy, _ => 0L);
    }

    private List<HashCost> TimeHashes(IReadOnlyDictionary<HashSetting, long> counts)
    {
        // Among settings with equal counts the costliest leads, whatever order the rows came in.
        var commonestFirst = counts
            .OrderByDescending(entry => entry.Value)
            .ThenByDescending(entry => PasswordSchemes.Get(entry.Key.Scheme).Work(entry.Key))
            .ThenBy(entry => entry.Key.Scheme, StringComparer.Ordinal);

        List<HashCost> costs = [];
        var timedByScheme = PasswordSchemes.All.ToDictionary(scheme => scheme, _ => new List<HashCost>());
        foreach (var (setting, count) in commonestFirst)
        {
            cancellation.ThrowIfCancellationRequested();
            var scheme = PasswordSchemes.Get(setting.Scheme);
            var timed = timedByScheme[scheme];
            if (timed.Count == TimedPerScheme)
            {
                costs.Add(new(setting, count, Extrapolate(timed, setting)));
                continue;
            }

            var longestMs = costs.Count == 0 ? LongestHashMs : LongestHashMs / 3;
            costs.Add(new(setting, count, _hashes.Time(setting, scheme.Implementations[0], Effort.Brief, longestMs)));
            timed.Add(costs[^1]);
        }

        return costs;
    }

    private UnitCost Extrapolate(List<HashCost> timed, HashSetting setting)
    {
        // The costlier is the better to scale from. A tiny setting is nearly all fixed cost, and would overstate a
        // large one.
        var from = timed.OrderBy(cost => cost.Verify.Ms).Last();
        var (fromWork, work) = (from.Scheme.Work(from.Setting), from.Scheme.Work(setting));
        var isTiny = fromWork < 1000 && work > 10 * fromWork;
        return isTiny
            ? new(work * _hashes.MsPerWork(from.Scheme), TimingSource.Extrapolated)
            : from.Verify.Extrapolate(work / fromWork);
    }
}

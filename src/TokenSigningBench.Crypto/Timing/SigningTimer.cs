using System.Collections.Concurrent;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Crypto.Timing;

/// <summary>Times the signing of one id_token.</summary>
public sealed class SigningTimer(ISampler sampler, Effort effort)
{
    private static readonly ConcurrentDictionary<Type, bool> Warm = [];
    private readonly Dictionary<KeySpec, UnitCost> _standIns = [];

    public UnitCost Time(SigningAlgorithm algorithm, SigningKey key)
    {
        var credentials = algorithm.Credentials(key);
        var sign = IdToken.Signer(credentials);
        IdToken.Check(sign(), credentials);

        // Beside an RSA signature the handler's managed code is slight. It is much of any other, and all of some.
        var isCold = key.Spec.Type != KeyTypes.Rsa && Warm.TryAdd(algorithm.GetType(), true);
        return sampler.Sample(
            new(() => sign())
            {
                Key = key.Spec,
                Varies = algorithm.TimeVaries,
                WarmUp = isCold ? () => sign() : null,
            },
            effort
        );
    }

    /// <summary>
    /// Times another key of the same kind, once: a key that both signs and decrypts must not be shown with two times.
    /// </summary>
    public UnitCost TimeStandIn(KeySpec spec, SigningAlgorithm? algorithm = null)
    {
        algorithm ??= SigningAlgorithms.For(spec);
        var nearest = spec.Type switch
        {
            KeyTypes.Rsa => KeySpec.Rsa(StandInKeys.Nearest(spec.Bits)),
            KeyTypes.Symmetric => algorithm.DefaultKey,
            _ => spec,
        };
        if (!_standIns.TryGetValue(nearest, out var cost))
        {
            using var key = StandInKeys.For(algorithm, nearest);
            _standIns[nearest] = cost = Time(algorithm, key) with { Source = TimingSource.StandIn };
        }

        // An RSA signature's time grows with the cube of the key's size.
        return spec.Type == KeyTypes.Rsa && spec != nearest
            ? cost.Extrapolate(Math.Pow((double)spec.Bits / nearest.Bits, 3))
            : cost;
    }

    /// <summary>What loading an RSA key of about this size from a PFX adds to a signature.</summary>
    public double ReloadMs(int bits)
    {
        using var rsa = StandInKeys.Create(StandInKeys.Nearest(bits));
        var pfx = KeyCertificates.ThrowawayPfx(rsa);
        using var kept = SigningKey.FromPfx(pfx, KeyCertificates.ThrowawayPassword);
        var reload = IdToken.ReloadingSigner(
            SigningAlgorithms.RS256,
            () => SigningKey.FromPfx(pfx, KeyCertificates.ThrowawayPassword, cacheProviders: false)
        );
        var reloaded = sampler.Sample(new(() => reload()) { Key = kept.Spec, LoadsKey = true }, effort);
        return Math.Max(0, reloaded.Ms - Time(SigningAlgorithms.RS256, kept).Ms);
    }
}

using System.Text.Json.Serialization;
using TokenSigningBench.Crypto.Signing;
using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Audit.Calibration;

public sealed record TimedKey(string Key, string Algorithm, int StrengthBits, [property: JsonIgnore] UnitCost Cost)
{
    public double SignMs => Cost.Ms;
}

/// <summary>The signing keys that reach a strength, cheapest first.</summary>
public sealed record KeyAdvice(int StrengthBits, IReadOnlyList<TimedKey> Candidates)
{
    public static IReadOnlyList<int> Strengths { get; } = [112, 128, 192];

    /// <summary>That of <see cref="RecommendedKey"/>, unless more strength was asked for.</summary>
    public TimedKey Recommended =>
        Candidates.FirstOrDefault(candidate => candidate.Key == RecommendedKey.Spec.Name) ?? Cheapest;

    public TimedKey Cheapest => Candidates[0];

    /// <summary>The choice where some client takes nothing but RS256.</summary>
    public TimedKey CheapestRs256 => Candidates.First(candidate => candidate.Algorithm == SigningAlgorithms.RS256.Name);

    /// <summary>
    /// Only what IdentityModel, and so Duende and OpenIddict, can sign with. A larger RSA key is never cheaper.
    /// </summary>
    public static KeyAdvice Measure(int strengthBits, SigningTimer timer)
    {
        var rsa = StandInKeys.Sizes.Select(KeySpec.Rsa).First(key => key.StrengthBits >= strengthBits);
        var curves = SigningAlgorithms
            .All.OfType<EcdsaAlgorithm>()
            .Select(algorithm => algorithm.DefaultKey)
            .Where(key => key.StrengthBits >= strengthBits);
        var timed = curves
            .Prepend(rsa)
            .Union(RecommendedKey.Spec.StrengthBits >= strengthBits ? [RecommendedKey.Spec] : [])
            .Select(key => new TimedKey(
                key.Name,
                SigningAlgorithms.For(key).Name,
                key.StrengthBits,
                timer.TimeStandIn(key)
            ));
        return new(strengthBits, [.. timed.OrderBy(key => key.SignMs)]);
    }
}

using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Crypto.Servers;

/// <summary>How much longer a server's own cryptography took than the native code that we time.</summary>
/// <param name="HashFactors">By scheme name, for those that were compared.</param>
/// <param name="Summary">The factors in words.</param>
public sealed record SpeedStudy(
    string Source,
    string Language,
    double RsaFactor,
    IReadOnlyDictionary<string, double> HashFactors,
    string Summary
)
{
    /// <summary>About the largest factor that was seen, for work that was not compared.</summary>
    public const double PlausibleFactor = 3;

    /// <summary>By scheme name: how much slower still it was, for good, after some of its starts.</summary>
    public IReadOnlyDictionary<string, double> SlowStartFactors { get; init; } = new Dictionary<string, double>();

    public double? Factor(HashSetting hash) => HashFactors.TryGetValue(hash.Scheme, out var factor) ? factor : null;

    public double? Factor(KeySpec key) => key.Type == KeyTypes.Rsa ? RsaFactor : null;
}

using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Audit.Rules;

/// <summary>
/// IdentityModel signs ES256 with P-384 without complaint, and other libraries then refuse the token.
/// </summary>
internal sealed class AlgorithmKeyMismatchRule : IRule
{
    public IEnumerable<Finding> Judge(RuleFacts facts) =>
        from key in facts.SigningKeys
        let named = key
            .Key.Algorithms.Select(name =>
                SigningAlgorithms.Find(name == "EdDSA" && key.Spec != KeySpec.Ed448 ? "Ed25519" : name)
            )
            .OfType<SigningAlgorithm>()
        let wrong = named.FirstOrDefault(algorithm => !algorithm.Accepts(key.Spec))
        let right = SigningAlgorithms.All.FirstOrDefault(algorithm => algorithm.Accepts(key.Spec))
        where wrong is not null || (right is null && key.Spec.Type == KeyTypes.Ec)
        select new Finding(
            "algorithm-key-mismatch",
            Severity.Error,
            wrong is null
                ? $"{key.Title} is on a curve that RFC 7518 has no algorithm for."
                : $"{key.Title} is used with {wrong}, "
                    + $"which needs {(wrong is RsaAlgorithm ? "an RSA key" : wrong.DefaultKey)}.",
            right is null
                ? "Use a key that fits the algorithm: tsb certs rotate --from URL --key ec-p256"
                : $"Use {right} with this key, or a key that fits the algorithm."
        );
}

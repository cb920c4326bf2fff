using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Audit.Rules;

/// <summary>RFC 7518 demands 2048 bits of RSA, and a 256-bit secret for HS256. Its smallest curve is P-256.</summary>
internal sealed class WeakSigningKeyRule : IRule
{
    public IEnumerable<Finding> Judge(RuleFacts facts) =>
        from key in facts.SigningKeys
        let least = key.Spec.Type switch
        {
            KeyTypes.Rsa => KeySpec.MinimumRsaBits,
            KeyTypes.Ec or KeyTypes.Symmetric => 256,
            _ => 0,
        }
        where key.Spec.Bits < least
        select new Finding(
            "weak-signing-key",
            Severity.Error,
            $"{key.Title} has about {key.Spec.StrengthBits}-bit strength. RFC 7518 demands a key "
                + $"of at least {least} bits, and whoever breaks this one can sign in as anyone.",
            RecommendedKey.Rotate
        );
}

using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Audit.Rules;

/// <summary>
/// A client's secret is checked at every token request, which a user's password is not. A random one needs no slow
/// hash.
/// </summary>
internal sealed class ClientSecretHashesRule : IRule
{
    public IEnumerable<Finding> Judge(RuleFacts facts) =>
        from secret in facts.Costs.ClientSecrets
        select new Finding(
            "client-secret-hashes",
            Severity.Info,
            $"{Format.Count(secret.Count, "client secret is", "client secrets are")} hashed with "
                + $"{secret.Scheme.Describe(secret.Setting)}. That adds {Format.Time(secret.Verify.Ms)} "
                + $"({secret.Verify.Source.InWords()}) to each token request of such a client.",
            "If that matters at your rate, have clients keep their tokens until they expire, "
                + "or authenticate them with private_key_jwt. "
                + "OWASP's minimums are for passwords that people choose, not for long random secrets."
        );
}

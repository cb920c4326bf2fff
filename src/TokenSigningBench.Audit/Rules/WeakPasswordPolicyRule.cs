using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Passwords;

namespace TokenSigningBench.Audit.Rules;

/// <summary>Sound stored hashes hide a weak policy, which replaces each of them at its user's next login.</summary>
internal sealed class WeakPasswordPolicyRule : IRule
{
    public IEnumerable<Finding> Judge(RuleFacts facts) =>
        from realm in facts.Setup.Realms
        let policy = realm.Policy
        where policy is not null && !realm.PolicyIsDefault && !Owasp.IsMet(policy)
        where
            facts.Setup.Hashes.Count > 0
            && !facts.Setup.Hashes.Keys.Any(stored => stored.Scheme == policy.Scheme && !Owasp.IsMet(stored))
        select new Finding(
            "weak-password-hash",
            Severity.Warning,
            $"The policy of realm {realm.Name} uses {PasswordSchemes.Describe(policy)}, "
                + $"which is under the minimum ({Owasp.Source}).",
            "Raise the policy's cost; tsb calibrate finds what fits."
        );
}

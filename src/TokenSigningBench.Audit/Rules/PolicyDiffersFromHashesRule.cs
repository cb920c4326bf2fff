using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Passwords;

namespace TokenSigningBench.Audit.Rules;

/// <summary>
/// A login costs what the stored hash says, not what the policy says. Argon2's cost is not in an export unless the
/// policy sets its passes, so otherwise only its scheme is compared.
/// </summary>
internal sealed class PolicyDiffersFromHashesRule : IRule
{
    public IEnumerable<Finding> Judge(RuleFacts facts)
    {
        // A whole export also has the master realm, whose policy is only its administrators'.
        var policies = facts
            .Setup.Realms.Where(realm => realm.Name != "master" || facts.Setup.Realms.Count == 1)
            .Select(realm => realm.Policy)
            .OfType<HashSetting>()
            .ToList();
        var differing = facts
            .Costs.Hashes.Where(hash =>
                !policies.Exists(policy =>
                    policy.Scheme == hash.Setting.Scheme
                    && (policy == ServerDefaults.Keycloak || policy.Iterations == hash.Setting.Iterations)
                )
            )
            .Sum(hash => hash.Count);
        if (policies.Count > 0 && differing > 0)
        {
            yield return new(
                "policy-differs-from-hashes",
                Severity.Info,
                $"{Format.Whole(differing)} of {Format.Whole(facts.Setup.Hashes.Values.Sum())} "
                    + $"stored hashes differ from the policy ({PasswordSchemes.Describe(policies[0])}). "
                    + "Keycloak replaces each at its user's next login, which then costs both hashes.",
                "Allow for that at the first peak after a change. "
                    + "Users who never log in keep the old hash: reset their passwords if it is weak."
            );
        }
    }
}

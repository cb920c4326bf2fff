using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Servers;

namespace TokenSigningBench.Audit.Rules;

/// <summary>Keycloak has no bcrypt of its own, so its speed is that of somebody's extension.</summary>
internal sealed class BcryptProviderRule : IRule
{
    public IEnumerable<Finding> Judge(RuleFacts facts)
    {
        var hasHashes = facts.Setup.Hashes.Keys.Any(setting => setting.Scheme == BcryptScheme.Instance.Name);
        var realms = facts.Setup.Realms.Where(realm =>
            realm.PolicyNamesBcrypt || (facts.Setup.Realms.Count == 1 && hasHashes)
        );
        string[] loose =
            hasHashes && facts.Setup.Realms.Count == 0 && facts.Login.Server is KeycloakProfile
                ? ["These credentials use"]
                : [];
        var findings =
            from subject in realms.Select(realm => $"Realm {realm.Name} uses").Concat(loose)
            select new Finding(
                "bcrypt-provider",
                Severity.Info,
                $"{subject} bcrypt, which comes from an extension. Without one, Keycloak refuses these passwords. "
                    + "With one, each step of its cost doubles the time, and we have not timed any extension.",
                "Check that the extension is installed, "
                    + "and the cost in the stored hashes and in the policy's hashIterations. "
                    + "With a built-in algorithm in the policy, each hash is replaced at its user's next login."
            );
        return findings;
    }
}

using TokenSigningBench.Core.Passwords;

namespace TokenSigningBench.Core.Diagnosis.Rules;

/// <summary>Keycloak has no bcrypt of its own, so its speed is that of somebody's extension.</summary>
internal sealed class BcryptProviderRule : IRule
{
    public IEnumerable<Finding> Judge(RuleFacts facts) =>
        from realm in facts.Setup.Realms
        where
            realm.PolicyNamesBcrypt
            || (facts.Setup.Realms.Count == 1 && facts.Setup.Hashes.Keys.Any(setting => setting.Scheme == BcryptScheme.Instance.Name))
        select new Finding(
            "bcrypt-provider",
            Severity.Info,
            $"Realm {realm.Name} uses bcrypt, which comes from an extension. That may explain a slow login: "
                + "each step of its cost doubles the time, and we have not timed any extension.",
            "Check the cost in the stored hashes and in the policy's hashIterations. "
                + "With a built-in algorithm in the policy, each hash is replaced at its user's next login."
        );
}

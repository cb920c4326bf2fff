using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Audit.Rules;

/// <summary>The admin console's partial export leaves users out, and federated users' passwords are in LDAP.</summary>
internal sealed class NoStoredHashesRule : IRule
{
    public IEnumerable<Finding> Judge(RuleFacts facts) =>
        from realm in facts.Setup.Realms
        where facts.Setup.Hashes.Count == 0
        select new Finding(
            "no-stored-hashes",
            Severity.Info,
            $"The export of realm {realm.Name} has no stored password hash, "
                + $"so {(realm.Policy is null ? "no hash" : "the policy")} was timed. Users' real hashes may differ.",
            "Export with kc.sh export --users realm_file, or add the realm's users files. "
                + "If users are in LDAP, give an LDIF export."
        );
}

using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Audit.Rules;

/// <summary>Keycloak does not import a federated user's password: the directory checks it at each login.</summary>
internal sealed class LdapFederationRule : IRule
{
    public IEnumerable<Finding> Judge(RuleFacts facts) =>
        from realm in facts.Setup.Realms
        where realm.FederatesLdap
        select new Finding(
            "ldap-federation",
            Severity.Info,
            $"Realm {realm.Name} has users in LDAP. "
                + "Their logins wait for the directory to check the password, and perhaps to search for groups. "
                + "That may explain a slow login, and no export shows how long it takes.",
            "Compare the login of a local user with that of an LDAP user. "
                + "If only the second is slow, look at the provider's connection pooling, "
                + "cache policy and group mappers, and time ldapwhoami from Keycloak's host."
        );
}

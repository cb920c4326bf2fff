using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Passwords;

namespace TokenSigningBench.Audit.Rules;

/// <summary>Version 24 raised the default, and 25 replaced it with Argon2 (its upgrading notes for both).</summary>
internal sealed class Keycloak24DefaultHashRule : IRule
{
    public IEnumerable<Finding> Judge(RuleFacts facts) =>
        from realm in facts.Setup.Realms
        where realm is { PolicyIsDefault: true, Policy: not null } && realm.Version?.Split('.')[0] == "24"
        select new Finding(
            "keycloak-24-default-hash",
            Severity.Info,
            $"Realm {realm.Name} has Keycloak 24's default, {PasswordSchemes.Describe(realm.Policy!)}, "
                + $"where 23 had {PasswordSchemes.Describe(ServerDefaults.LegacyKeycloak)}. "
                + "That may explain logins that slowed with the upgrade.",
            "Move to Keycloak 25 or later, whose default is Argon2id, or add cores: tsb size says how many."
        );
}

using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Audit.Rules;

/// <summary>
/// Keycloak expands a user's roles for each token. Its issues 12885 and 16909 report seconds with 6,000 to 9,000 roles.
/// </summary>
internal sealed class ManyCompositeRolesRule : IRule
{
    private const int Many = 1000;

    public IEnumerable<Finding> Judge(RuleFacts facts) =>
        from realm in facts.Setup.Realms
        where realm.CompositeRoles >= Many
        select new Finding(
            "many-composite-roles",
            Severity.Info,
            $"Realm {realm.Name} has {Format.Whole(realm.CompositeRoles)} composite roles. "
                + "Keycloak expands a user's roles for each token, with database queries while its cache is cold. "
                + "That may explain a slow token request; it was not measured.",
            "Compare the token request of a user with few roles with that of one with many. "
                + "If they differ, give users fewer composite roles."
        );
}

using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Audit.Rules;

/// <summary>The realm's default algorithm then does not tell which key signs.</summary>
internal sealed class ClientOverridesAlgorithmRule : IRule
{
    public IEnumerable<Finding> Judge(RuleFacts facts) =>
        from realm in facts.Setup.Realms
        let algorithms = realm.ClientAlgorithms
        where algorithms is not null
        let others = Format.List(algorithms.InUse.Where(name => name != algorithms.RealmDefault).Take(5), "or")
        select new Finding(
            "client-overrides-algorithm",
            Severity.Info,
            $"In realm {realm.Name}, "
                + $"{Format.Whole(algorithms.Overriding)} of {Format.Count(algorithms.Clients, "client")} (not "
                + $"counting Keycloak's own) set {others} in place of the realm's {algorithms.RealmDefault}. "
                + (
                    algorithms.InUse.Count == 1
                        ? $"So the {algorithms.Assumed} key signs."
                        : $"So more than one key signs, and the cost shown is for {algorithms.Assumed}."
                ),
            "To change what signs a client's tokens, "
                + "change its own token signature algorithms, or the key for that algorithm."
        );
}

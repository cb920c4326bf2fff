using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Audit.Rules;

/// <summary>A java-keystore provider's export has only the path of its file.</summary>
internal sealed class SigningKeyNotInExportRule : IRule
{
    public IEnumerable<Finding> Judge(RuleFacts facts) =>
        from realm in facts.Setup.Realms
        let algorithm = realm.OutsideSignerAlgorithm
        where algorithm is not null
        let published = facts.SigningKeys.FirstOrDefault(key =>
            key.Key.Signs != false && key.Key.Algorithms.Contains(algorithm)
        )
        select new Finding(
            "signing-key-not-in-export",
            published is null ? Severity.Warning : Severity.Info,
            $"The {algorithm} key with the highest priority in realm {realm.Name} is kept outside the export, "
                + "so no key of the export signs. "
                + (
                    published is null
                        ? "Its size is unknown, and signing was not timed."
                        : $"{published.Title} is taken to be that key."
                ),
            published is null
                ? $"Add a token, or the JWKS: /realms/{realm.Name}/protocol/openid-connect/certs"
                : "Nothing. A token of the realm would confirm it."
        );
}

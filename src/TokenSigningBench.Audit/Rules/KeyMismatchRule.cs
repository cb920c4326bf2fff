using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Audit.Rules;

/// <summary>Inputs that should be about one key, and are not.</summary>
internal sealed class KeyMismatchRule : IRule
{
    public IEnumerable<Finding> Judge(RuleFacts facts) => [.. Tokens(facts), .. SharedIds(facts), .. Pairs(facts)];

    private static IEnumerable<Finding> Tokens(RuleFacts facts) =>
        from token in facts.Setup.Tokens
        let keys = facts.SigningKeys.Where(key => key.Key.Public is not null).ToList()
        where token.IsCheckable && keys.Count > 0 && !keys.Exists(key => token.IsSignedBy(key.Key))
        select Mismatch(
            $"The {token.Algorithm} token in {token.Source} verifies under none of the "
                + $"{Format.Count(keys.Count, "signing key")} given: another key signed it, or it was altered.",
            "Check that both come from the same server and time. "
                + "Nodes that each make their own key do this: give them one key store."
        );

    private static IEnumerable<Finding> SharedIds(RuleFacts facts) =>
        from key in facts.SigningKeys
        from id in key.Key.KeyIds
        group key by (id, key.Spec.Type) into named
        where named.Count() > 1
        select Mismatch(
            $"The kid '{Format.Shorten(named.Key.id)}' names different keys in "
                + $"{Format.List(named.Select(key => key.Key.Source).Distinct())}. One kid must name one key.",
            "Give each key its own kid, and publish the one that signs."
        );

    private static IEnumerable<Finding> Pairs(RuleFacts facts) =>
        from key in facts.Costs.Keys
        where key.Key.KeyIds.Count == 0 && key.Key.Signs is null
        group key.Key by Path.ChangeExtension(key.Key.Source, null) into file
        where
            file.Any(key => key is { HasPrivateKey: true, Certificate: null })
            && file.Any(key => key is { HasPrivateKey: false, Certificate: not null })
        select Mismatch(
            $"The private key in {file.First(key => key.HasPrivateKey).Source} "
                + "does not belong to the certificate beside it.",
            "Export the certificate together with its own key."
        );

    private static Finding Mismatch(string message, string fix) => new("key-mismatch", Severity.Error, message, fix);
}

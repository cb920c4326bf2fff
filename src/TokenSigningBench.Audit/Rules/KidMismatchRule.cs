using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Audit.Rules;

/// <summary>Clients look a key up by its id, so the right key under another id is as good as none.</summary>
internal sealed class KidMismatchRule : IRule
{
    public IEnumerable<Finding> Judge(RuleFacts facts) =>
        from key in facts.Costs.Keys
        where key.Key.KeyIds.Count > 0
        let inTokens = facts.Setup.Tokens.Where(token =>
            token.KeyId is not null && !key.Key.KeyIds.Contains(token.KeyId) && token.IsSignedBy(key.Key)
        )
        let other = inTokens
            .Select(token => (Id: token.KeyId!, Where: $"the token in {token.Source}"))
            .Concat(key.Key.KeyIds.Skip(1).Select(id => (Id: id, Where: "another entry")))
            .FirstOrDefault()
        where other.Id is not null
        select new Finding(
            "kid-mismatch",
            other.Where == "another entry" ? Severity.Warning : Severity.Error,
            $"{key.Title} has the kid '{Format.Shorten(key.Key.KeyIds[0])}', but {other.Where} names the "
                + $"same key '{Format.Shorten(other.Id)}'. The two must be equal, or clients find no key.",
            "Give every node and the JWKS the same kid. "
                + "Duende appends the algorithm to a certificate's thumbprint, and OpenIddict does not."
        );
}

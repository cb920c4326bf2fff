using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Audit.Rules;

/// <summary>
/// A bare certificate is meant to be public. A PFX with no key is usually a failed export. A JWK has no business with
/// either.
/// </summary>
internal sealed class NoPrivateKeyRule : IRule
{
    public IEnumerable<Finding> Judge(RuleFacts facts) =>
        from key in facts.Costs.Keys
        where key.Key is { HasPrivateKey: false, Certificate: not null, KeyIds: [], Signs: null or true }
        select new Finding(
            "no-private-key",
            key.Key.Pfx is null ? Severity.Info : Severity.Error,
            $"{key.Title} is a certificate without its private key. "
                + "A server needs both to sign, so a stand-in was timed.",
            "If this is the file that the server loads, export it again with the private key."
        );
}

using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Audit.Rules;

/// <summary>RSA signing time grows with the cube of the key size, and strength only with about its cube root.</summary>
internal sealed class OversizedSigningKeyRule : IRule
{
    public IEnumerable<Finding> Judge(RuleFacts facts) =>
        from key in facts.SigningKeys
        where key is { Spec: { Type: KeyTypes.Rsa, Bits: >= KeySpec.LargestUsualRsaBits }, Sign: not null }
        let isOver = key.Spec.Bits > KeySpec.LargestUsualRsaBits
        let usualMs = facts.Costs.RecommendedKeyMs
        select new Finding(
            "oversized-signing-key",
            isOver ? Severity.Warning : Severity.Info,
            $"{key.Title} takes {Format.Time(key.Sign!.Ms)} a signature here, "
                + $"{Format.Times(key.Sign.Ms / usualMs)} as long as {RecommendedKey.Spec}. "
                + (
                    isOver
                        ? "Above 4096 bits, the cost buys strength that no common policy asks for."
                        : "4096 bits is sound, but costly."
                )
                + (isOver && facts.Login.Server.IsDotNet ? $" {KeySpec.EmptySignatureWarning}" : ""),
            RecommendedKey.Rotate,
            ReferenceEquals(key, facts.Costs.Signer) && !facts.Costs.LibrariesDiffer
                ? Math.Max(0, key.Sign.Ms - usualMs) * facts.Login.Signatures
                : 0
        );
}

using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Signing;
using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Audit.Rules;

/// <summary>The same key can cost several times as much with one crypto library as with another.</summary>
internal sealed class CryptoLibraryRule : IRule
{
    public IEnumerable<Finding> Judge(RuleFacts facts)
    {
        var costs = facts.Costs;
        if (costs.Signer is not { Key.Holder: not KeyHolder.Token } signer || !facts.Login.Server.IsDotNet)
            yield break;

        if (costs.LibrariesDiffer)
        {
            yield return new(
                "other-crypto-library",
                Severity.Info,
                $"The server has loaded {costs.ServerLibrary?.Name}, and tsb has {costs.Library?.Name}. "
                    + "So the keys' times here are not the server's.",
                "Go by the signing that was measured inside the server. "
                    + "To time its keys, run tsb in the server's own image."
            );
        }

        if (
            signer.Spec is { Type: KeyTypes.Rsa, Bits: 3072 or 4096 }
            && (costs.ServerLibrary ?? costs.Library) is { HasFasterVersion: true } old
        )
        {
            yield return new(
                "faster-openssl-available",
                Severity.Info,
                $"{(costs.ServerLibrary is null ? "This machine" : "The server")} has {old.Name}. "
                    + CryptoLibrary.NewerIsFaster,
                CryptoLibrary.HowToUpgrade
            );
        }
    }
}

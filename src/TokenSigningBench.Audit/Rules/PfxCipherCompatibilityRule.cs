using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Audit.Rules;

/// <summary>
/// 3DES opens everywhere. The older and the newer ciphers each fail somewhere, with a misleading error.
/// </summary>
internal sealed class PfxCipherCompatibilityRule : IRule
{
    public IEnumerable<Finding> Judge(RuleFacts facts) =>
        from key in facts.Costs.Keys
        from cipher in key.Key.Pfx?.Ciphers ?? []
        where cipher != "3DES"
        select cipher == "AES"
            ? new Finding(
                "pfx-cipher-compatibility",
                Severity.Info,
                $"{key.PfxSource} is protected with AES, "
                    + "which Windows Server 2016 and older cannot read: they report a wrong password.",
                "Only for such a server, export it with 3DES, as tsb certs new --legacy does."
            )
            : new Finding(
                "pfx-cipher-compatibility",
                Severity.Warning,
                $"{key.PfxSource} is protected with {cipher}, "
                    + "which is weak, and which OpenSSL 3 refuses without -legacy.",
                "Export it again with AES-256, or with 3DES for Windows Server 2016."
            );
}

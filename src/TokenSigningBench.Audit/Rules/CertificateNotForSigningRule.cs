using System.Security.Cryptography.X509Certificates;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Audit.Rules;

/// <summary>A key usage extension, if there is one, must allow digitalSignature (RFC 5280, section 4.2.1.3).</summary>
internal sealed class CertificateNotForSigningRule : IRule
{
    public IEnumerable<Finding> Judge(RuleFacts facts) =>
        from key in facts.SigningKeys
        where key.Key.Certificate?.Usage?.HasFlag(X509KeyUsageFlags.DigitalSignature) == false
        select new Finding(
            "certificate-not-for-signing",
            Severity.Error,
            $"{key.Title} has a certificate whose key usage is {key.Key.Certificate!.Usage}. "
                + "Signing needs DigitalSignature, and OpenIddict refuses to sign without it.",
            "If it is your encryption certificate, nothing. "
                + "Otherwise make one for signing: tsb certs new --use sig --out keys"
        );
}

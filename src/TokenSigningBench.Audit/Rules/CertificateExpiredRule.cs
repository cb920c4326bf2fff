using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Audit.Rules;

/// <summary>
/// OpenIddict will not start without a certificate that is valid now, and some clients check the dates too.
/// </summary>
internal sealed class CertificateExpiredRule : IRule
{
    public IEnumerable<Finding> Judge(RuleFacts facts) =>
        from key in facts.Costs.Keys
        let certificate = key.Key.Certificate
        where certificate is not null && (certificate.NotAfter < facts.Now || certificate.NotBefore > facts.Now)
        select new Finding(
            "certificate-expired",
            key.Key.Signs == false ? Severity.Warning : Severity.Error,
            $"{key.Title} has a certificate that is valid only from {Format.Date(certificate.NotBefore)} "
                + $"to {Format.Date(certificate.NotAfter)}, and today is {Format.Date(facts.Now)}.",
            "Replace it, and publish the new key before you sign with it: tsb certs rotate --from URL"
        );
}

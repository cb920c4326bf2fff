using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Audit.Rules;

/// <summary>Thirty days leave time to publish a new key for the two weeks that Duende allows for caches.</summary>
internal sealed class CertificateExpiringRule : IRule
{
    public IEnumerable<Finding> Judge(RuleFacts facts) =>
        from key in facts.Costs.Keys
        let days = (key.Key.Certificate?.NotAfter - facts.Now)?.TotalDays
        where days is >= 0 and < 30
        select new Finding(
            "certificate-expiring",
            Severity.Warning,
            $"{key.Title} has a certificate that expires on {Format.Date(key.Key.Certificate!.NotAfter)}, "
                + "in under 30 days.",
            "Publish its successor now, so that clients have cached it before you switch: tsb certs rotate --from URL"
        );
}

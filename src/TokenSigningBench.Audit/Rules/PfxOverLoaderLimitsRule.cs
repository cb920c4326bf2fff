using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Audit.Rules;

/// <summary>The defaults of .NET's Pkcs12LoaderLimits.</summary>
internal sealed class PfxOverLoaderLimitsRule : IRule
{
    public IEnumerable<Finding> Judge(RuleFacts facts) =>
        from key in facts.Costs.Keys
        let pfx = key.Key.Pfx
        where pfx is not null
        let excess = pfx.Iterations.Any(count => count > 300_000)
            ? $"{Format.Whole(pfx.Iterations.Max())} iterations, and the limit is 300,000"
        : pfx.Iterations.Sum(count => (long)count) > 1_000_000
            ? $"{Format.Whole(pfx.Iterations.Sum(count => (long)count))} iterations in all, and the limit is 1,000,000"
        : Math.Max(pfx.Keys, pfx.Certificates) > 200
            ? $"{Math.Max(pfx.Keys, pfx.Certificates)} keys or certificates, and the limit is 200"
        : null
        where excess is not null
        select new Finding(
            "pfx-over-loader-limits",
            Severity.Warning,
            $".NET's X509CertificateLoader refuses {key.PfxSource} by default: it has {excess}.",
            "Export it again within the limits (openssl pkcs12 -export -iter 100000), "
                + "or pass the loader higher Pkcs12LoaderLimits."
        );
}

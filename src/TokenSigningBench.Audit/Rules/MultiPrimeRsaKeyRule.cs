using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Audit.Rules;

/// <summary>RFC 8017 allows more than two primes. .NET's own parser does not (RSAKeyFormatHelper.cs).</summary>
internal sealed class MultiPrimeRsaKeyRule : IRule
{
    public IEnumerable<Finding> Judge(RuleFacts facts) =>
        from key in facts.Costs.Keys
        where key.Key.Primes > FoundKey.UsualPrimes
        select new Finding(
            "multi-prime-rsa-key",
            Severity.Warning,
            $"{key.Title} has {key.Key.Primes} primes. It is valid, but .NET's managed key parser accepts only two, "
                + "so a .NET server may fail to load it. The time shown is a two-prime key's.",
            "For a .NET server, make a key with two primes: tsb certs new --out keys"
        );
}

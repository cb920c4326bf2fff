using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Passwords;

namespace TokenSigningBench.Audit.Rules;

/// <summary>Under OWASP's minimum, a stolen table gives up its passwords sooner than it need.</summary>
internal sealed class WeakPasswordHashRule : IRule
{
    public IEnumerable<Finding> Judge(RuleFacts facts) =>
        from weak in facts.HashesWhere(hash => !Owasp.IsMet(hash.Setting))
        let minimums = Owasp.For(weak.Scheme.Name)
        let minimum = minimums.FirstOrDefault(setting => !(setting.MemoryKiB > weak.Members[0].Setting.MemoryKiB))
            ?? minimums.MinBy(weak.Scheme.MemoryBytes)
        let standard = minimum is null
            ? "That scheme is not among the recommended ones"
            : $"The minimum is {weak.Scheme.DescribeCost(minimum)}"
        let server = facts.Login.Server.IsDotNet ? "" : $" --server {facts.Login.ServerName}"
        select new Finding(
            "weak-password-hash",
            weak.Scheme is CostlessScheme ? Severity.Error : Severity.Warning,
            $"{weak.Who}. {standard} ({Owasp.Source}).",
            weak.Scheme is CostlessScheme
                ? "Move to Argon2id; tsb calibrate finds what fits. "
                    + "Rehash at login, and reset the passwords of users who do not return."
                : $"Raise the cost to what tsb calibrate{server} finds. {facts.Rehashing(weak)}"
        );
}

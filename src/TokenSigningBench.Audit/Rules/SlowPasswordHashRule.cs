using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Audit.Rules;

/// <summary>Users wait for it, and anyone can make the server compute it by trying to log in.</summary>
internal sealed class SlowPasswordHashRule : IRule
{
    public IEnumerable<Finding> Judge(RuleFacts facts) =>
        from slow in facts.HashesWhere(hash => hash.Verify.Ms > facts.BudgetMs)
        let slowest = slow.Members.MaxBy(hash => hash.Verify.Ms)!.Verify
        select new Finding(
            "slow-password-hash",
            Severity.Warning,
            $"{slow.Who}. A check takes {(slow.Members.Count > 1 ? "up to " : "")}{Format.Time(slowest.Ms)} "
                + $"({slowest.Source.InWords()}), and the budget is {Format.Time(facts.BudgetMs)}.",
            "Lower the cost to what tsb calibrate finds, which says if that is still strong enough. "
                + facts.Rehashing(slow),
            slow.PerLogin(hash => hash.Verify.Ms - facts.BudgetMs)
        );
}

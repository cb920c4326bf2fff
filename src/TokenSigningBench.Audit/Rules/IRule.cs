using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Audit.Rules;

/// <summary>One judgement. Every class that implements this is found and run, so a new rule is one file.</summary>
public interface IRule
{
    IEnumerable<Finding> Judge(RuleFacts facts);
}

using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Diagnosis.Rules;

/// <summary>One judgement. Every class that implements this is found and run, so a new rule is one file.</summary>
internal interface IRule
{
    IEnumerable<Finding> Judge(RuleFacts facts);
}

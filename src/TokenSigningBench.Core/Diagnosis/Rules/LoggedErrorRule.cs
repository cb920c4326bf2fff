using TokenSigningBench.Core.Inputs;

namespace TokenSigningBench.Core.Diagnosis.Rules;

/// <summary>Each exception of a log that is not the end of a wait, as those are causes.</summary>
internal sealed class LoggedErrorRule : IRule
{
    public IEnumerable<Finding> Judge(RuleFacts facts) =>
        from recorded in facts.Setup.Recorded
        from error in recorded.Errors
        let subject = error.Subject is null ? "" : $"{recorded.Users.Mask(error.Subject)}. "
        select new Finding(
            error.Id,
            error.Id == LoggedError.Unknown ? Severity.Warning : Severity.Error,
            subject + error.Message,
            error.Fix
        );
}

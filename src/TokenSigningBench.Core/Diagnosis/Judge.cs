using TokenSigningBench.Core.Diagnosis.Rules;

namespace TokenSigningBench.Core.Diagnosis;

public static class Judge
{
    private static readonly IRule[] Rules =
    [
        .. typeof(IRule)
            .Assembly.GetTypes()
            .Where(type => type.IsClass && type.IsAssignableTo(typeof(IRule)))
            .Select(type => (IRule)Activator.CreateInstance(type)!),
    ];

    /// <summary>Every rule's findings: those that save most first, then the gravest.</summary>
    public static IReadOnlyList<Finding> Findings(Evidence evidence) =>
        [
            .. Rules
                .SelectMany(rule => rule.Judge(evidence))
                .Distinct()
                .OrderByDescending(finding => finding.SavesMs)
                .ThenByDescending(finding => finding.Severity)
                .ThenBy(finding => finding.Id, StringComparer.Ordinal),
        ];
}

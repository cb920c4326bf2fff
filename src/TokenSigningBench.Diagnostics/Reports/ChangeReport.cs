using TokenSigningBench.Common.Documents;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Diagnostics.Judging;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Reports;

/// <summary>Saved diagnoses: one alone, or one before a fix and one after it.</summary>
public static class ChangeReport
{
    public static Document Build(SavedDiagnosis saved) =>
        new(DiagnosisReport.Title, [new Paragraph(saved.Summary), .. Next(saved), new Paragraph($"{saved.Made}")]);

    public static Document Build(DiagnosisChange change)
    {
        static string Time(double ms) => ms > 0 ? Format.Time(ms) : "none";
        Block[] table =
        [
            Table.Of(
                change.Changes,
                new(
                    "Cause",
                    cause => cause.Basis == Basis.Measured ? cause.Id : $"{cause.Id} ({Json.Name(cause.Basis)})"
                ),
                new("Before", cause => Time(cause.BeforeMs), IsNumeric: true),
                new("After", cause => Time(cause.AfterMs), IsNumeric: true),
                new("Where", cause => cause.Where) { IsOptional = true }
            ),
        ];
        return new(
            change.Summary,
            [
                .. change.Changes.Count > 0 ? table : [],
                .. change.After.Causes.Count > 0 || change.After.Health != Health.Healthy
                    ? [new Paragraph($"Now: {change.After.Summary}")]
                    : Array.Empty<Block>(),
                .. Next(change.After),
                new Bullets([$"Before: {change.Before.Made}", $"After: {change.After.Made}"]),
            ]
        );
    }

    private static IEnumerable<Block> Next(SavedDiagnosis saved) =>
        saved.Causes.Take(1).Select(cause => new Paragraph($"Do this: {cause.Fix}"));
}

using TokenSigningBench.Core.Diagnostics.Model;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>A statement in a loop, or the sum of a login's ordinary statements.</summary>
internal sealed class ManyQueriesCause() : CauseFinder("many-queries", "other queries", SpanKind.Query)
{
    // No framework repeats a statement this often in one request. A loop does.
    public const int LoopRuns = 8;

    // A loop's body may have several statements.
    public override string? KeyOf(Span span) => span.Runs >= LoopRuns ? $"{span.Caller}" : null;

    // An ordinary login has some tens of statements, and those that commit wait for a disk.
    public override double LimitMs(Suspect suspect, Thresholds thresholds) => IsLoop(suspect) ? 25 : 150;

    public override double RemainsMs(Suspect suspect, Trace trace) => suspect.Ms / Math.Max(1, suspect.Count);

    public override string What(Suspect suspect) => $"{Format.Whole(suspect.Count)} small SQL queries";

    public override string Fix(Suspect suspect, Trace trace) =>
        IsLoop(suspect) && trace.Server?.IsDotNet != false
            ? $"Fetch them in one query, with a join, Include or Contains in place of the loop, and turn off lazy loading. {SlowQueryCause.StoreAdvice(suspect, trace)}".TrimEnd()
            : $"No one statement is slow, so ask the database less often. {trace.Server?.StoreCachingAdvice}".TrimEnd();

    private static bool IsLoop(Suspect suspect) => suspect.Parts.All(part => part.Span.Runs >= LoopRuns);
}

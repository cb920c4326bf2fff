using TokenSigningBench.Core.Text;
using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>A statement in a loop, or the sum of a login's ordinary statements when the database is far away.</summary>
internal sealed class ManyQueriesCause() : CauseFinder("many-queries", "other queries", SpanKind.Query)
{
    // An ordinary login has some tens of statements, and those that commit wait for a disk.
    private const double OrdinaryMs = 150;

    public override IEnumerable<Suspect> Suspects(TypicalLogin login)
    {
        var statements = Statements.Of(login);
        var ordinary = new Suspect([.. statements[StatementKind.Ordinary].SelectMany(statement => statement.Spans)]);
        var looped = statements[StatementKind.Looped].SelectMany(statement => statement.Spans);

        // A loop's body may have several statements.
        return [.. Suspect.By(looped, span => span.Caller), ordinary with { LeastMs = OrdinaryMs }];
    }

    // Statements that no driver reports cannot be counted.
    public override bool CanRuleOut(TypicalLogin login) => Statements.Of(login)[StatementKind.Slow].All(slow => slow.Target is not null);

    public override double LimitMs(Thresholds thresholds) => 25;

    public override double RemainsMs(Suspect suspect) => suspect.Ms / Math.Max(1, suspect.Count);

    public override string What(Suspect suspect) => $"{Format.Whole(suspect.Count)} small SQL queries";

    public override string Fix(Suspect suspect, Trace trace)
    {
        if (suspect.LeastMs > 0)
            return $"No one statement is slow, so shorten the way to the database, or ask it less often. {trace.Server?.StoreCachingAdvice}".TrimEnd();

        var store = Statements.ReadsStore(suspect) ? trace.Server?.StoreCachingAdvice : null;
        return $"Fetch them in one query, with a join, Include or Contains in place of the loop, and turn off lazy loading. {store}".TrimEnd();
    }
}

using TokenSigningBench.Core.Text;
using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>One statement that is slow each time that it runs.</summary>
internal sealed class SlowQueryCause() : CauseFinder("slow-query", "slow queries", SpanKind.Query)
{
    public override IEnumerable<Suspect> Suspects(TypicalLogin login) => Statements.Of(login)[StatementKind.Slow];

    public override string What(Suspect suspect) =>
        suspect switch
        {
            { Target: null } => "in the database, whose statements this evidence does not show",
            { Count: >= 1.5 } => $"one SQL query, run {Format.Whole(suspect.Count)} times",
            _ => "one SQL query",
        };

    public override string Fix(Suspect suspect, Trace trace)
    {
        if (suspect.Target is null)
            return "That is one slow statement or many quick ones. The database's own log tells which: index the one, or join the many.";

        var joins = suspect.Target.Contains("JOIN", StringComparison.Ordinal)
            ? " If EF Core joins several collections in it, add AsSplitQuery()."
            : "";
        var store = Statements.ReadsStore(suspect) ? trace.Server?.StoreCachingAdvice : null;
        return $"Read the query's plan. Index the columns that it filters on, fetch only what the login needs, or cache the result.{joins} {store}".TrimEnd();
    }
}

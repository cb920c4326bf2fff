using System.Text.RegularExpressions;
using TokenSigningBench.Core.Text;
using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>One statement that is slow each time that it runs.</summary>
internal sealed partial class SlowQueryCause() : CauseFinder("slow-query", "slow queries", SpanKind.Query)
{
    // From here on a statement is slow in itself, however often it runs.
    private const double SlowRunMs = 20;

    public override int Precedence => 1;

    /// <summary>The server's own advice, if these are the tables or the stores that hold its clients and scopes.</summary>
    public static string? StoreAdvice(Suspect suspect, Trace trace) =>
        Store().IsMatch($"{suspect.Target} {suspect.Caller}") ? trace.Server?.StoreCachingAdvice : null;

    public override bool Claims(LoginSpan part, Trace trace) => part.Span.Kind == Kind && part.Span.Ms >= SlowRunMs * part.Span.Runs;

    public override string? KeyOf(Span span) => span.Shape ?? span.Caller;

    public override string What(Suspect suspect) =>
        suspect switch
        {
            { Target: null } => "database work, whose statements this evidence does not show,",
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
        return $"Read the query's plan. Index the columns that it filters on, fetch only what the login needs, or cache the result.{joins} {StoreAdvice(suspect, trace)}".TrimEnd();
    }

    [GeneratedRegex(@"\b(?:[Cc]lients\b|Client[A-Z]\w+s\b)|(?:Client|Resource)Store|(?:Api|Identity)(?:Resource|Scope)|OpenIddict")]
    private static partial Regex Store();
}

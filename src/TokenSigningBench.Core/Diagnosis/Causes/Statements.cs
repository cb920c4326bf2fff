using System.Text.RegularExpressions;
using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>Divides a login's database time between the two causes that share it.</summary>
internal static partial class Statements
{
    // No framework repeats a statement this often in one request. A loop does.
    private const int LoopRuns = 8;

    // From here on a statement is slow in itself, however often it runs.
    private const double SlowRunMs = 20;

    public static ILookup<StatementKind, Suspect> Of(TypicalLogin login) =>
        Suspect.By(login.Of(SpanKind.Query), span => span.Shape ?? span.Caller).ToLookup(Classify);

    public static bool ReadsStore(Suspect suspect) => Store().IsMatch($"{suspect.Target} {suspect.Caller}");

    private static StatementKind Classify(Suspect statement)
    {
        if (statement.Ms / statement.Count >= SlowRunMs)
            return StatementKind.Slow;

        var runsInOneRequest = statement.Spans.GroupBy(span => span.Request).Max(request => request.Sum(span => span.Span.Runs));
        return runsInOneRequest >= LoopRuns ? StatementKind.Looped : StatementKind.Ordinary;
    }

    // The tables and the stores that hold a server's clients and scopes.
    [GeneratedRegex(@"\b(?:[Cc]lients\b|Client[A-Z]\w+s\b)|(?:Client|Resource)Store|(?:Api|Identity)(?:Resource|Scope)|OpenIddict")]
    private static partial Regex Store();
}

internal enum StatementKind
{
    Slow,
    Looped,
    Ordinary,
}

using System.Runtime.CompilerServices;
using TokenSigningBench.Core.Diagnostics.Model;
using TokenSigningBench.Core.Statistics;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>Even a login's quickest statement is slow, so the time is in the way there and back.</summary>
internal sealed class DatabaseLatencyCause() : CauseFinder("database-latency", "round trips to the database", SpanKind.Query)
{
    // Within one zone a trivial statement takes a millisecond or two.
    private const double FarMs = 10;
    private const double NearMs = 2;

    // Half way round the world and back.
    private const double FarthestMs = 300;

    // A write in a transaction takes three round trips.
    private const double MostTrips = 3.5;

    // With only two kinds of statement, they must be alike to be more than two slow queries.
    private const double AlikeFactor = 1.3;

    // Worked out once for all of a trace's logins. One login by itself may also show it, as in a bad hour.
    private static readonly ConditionalWeakTable<Trace, StrongBox<double>> Usual = [];

    public override int Precedence => 2;

    public override bool Claims(LoginSpan part, Trace trace) =>
        part.Span is { Kind: SpanKind.Query, Shape: not null, Runs: < ManyQueriesCause.LoopRuns }
        && RunMs(part.Span) >= FarMs
        && RunMs(part.Span)
            <= MostTrips * Math.Max(Usual.GetValue(trace, each => new(RoundTripMs(each.Logins))).Value, RoundTripMs(part.Login));

    public override double RemainsMs(Suspect suspect, Trace trace) => NearMs * suspect.Count;

    // No one statement is to blame.
    public override string? Where(Suspect suspect) => null;

    public override string What(Suspect suspect) =>
        $"{Format.Whole(suspect.Count)} round trips to the database, of about {Format.Time(suspect.Parts.Select(part => RunMs(part.Span)).Median())} each,";

    public override string Fix(Suspect suspect, Trace trace) =>
        "Even the quickest statement takes that long, so no index will help. Put the server and its database in the same zone, with no "
        + "VPN or slow proxy between them. If they are close already, the database is overloaded. Until then, ask it less often.";

    private static double RunMs(Span span) => span.Ms / span.Runs;

    // 0 if the statements do not show one.
    private static double RoundTripMs(params IEnumerable<TracedLogin> logins)
    {
        var statements = logins
            .SelectMany(login => login.Requests)
            .SelectMany(request => request.Spans)
            .Where(span => span is { Kind: SpanKind.Query, Shape: not null });

        // Scans of one table that lacks an index are alike too.
        if (statements.DistinctBy(span => span.Target?.Split(" WHERE ")[0]).Count() < 2)
            return 0;
        return statements.GroupBy(span => span.Shape, (_, runs) => runs.Select(RunMs).Median()).Order().ToList() switch
        {
            [>= FarMs and <= FarthestMs and var quickest, var next] when next <= AlikeFactor * quickest => quickest,
            [>= FarMs and var quickest, var next, _, ..] when next <= 2 * quickest => quickest,
            _ => 0,
        };
    }
}

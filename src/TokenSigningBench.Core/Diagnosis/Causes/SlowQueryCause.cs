using System.Text.RegularExpressions;
using TokenSigningBench.Core.Diagnostics.Model;
using TokenSigningBench.Core.Text;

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

    public override bool Claims(LoginSpan part, Trace trace) =>
        part.Span.Kind == Kind && (part.Span.HasFailed || part.Span.Ms >= SlowRunMs * part.Span.Runs);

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

        if (Write().IsMatch(suspect.Target))
        {
            return $"A write that takes this long is usually waiting for a lock. While it waits, find who holds it: {Blockers(suspect.Target)}. "
                + "Shorten that transaction, or keep logins away from its rows. If nothing blocks it, look at its triggers, its indexes and the disk.";
        }

        var joins =
            suspect.Target.Contains("JOIN", StringComparison.Ordinal) && trace.Server?.IsDotNet != false
                ? " If EF Core joins several collections in it, add AsSplitQuery()."
                : "";
        return $"Read the query's plan. Index the columns that it filters on, fetch only what the login needs, or cache the result.{joins} {StoreAdvice(suspect, trace)}".TrimEnd();
    }

    // Only SQL Server puts names in brackets, and only MySQL in backticks.
    private static string Blockers(string statement)
    {
        const string SqlServer =
            "on SQL Server, SELECT session_id, blocking_session_id FROM sys.dm_exec_requests WHERE blocking_session_id <> 0";
        const string MySql = "on MySQL or MariaDB, SELECT * FROM sys.innodb_lock_waits";
        const string Postgres =
            "on PostgreSQL, SELECT pid, query FROM pg_stat_activity WHERE pid IN (SELECT unnest(pg_blocking_pids(pid)) FROM pg_stat_activity)";
        return statement.FirstOrDefault(letter => letter is '[' or '`' or '"') switch
        {
            '[' => SqlServer,
            '`' => MySql,
            '"' => Postgres,
            _ => $"{Postgres}; {SqlServer}; {MySql}",
        };
    }

    [GeneratedRegex("^(?:UPDATE|DELETE|INSERT|MERGE|REPLACE|LOCK) | FOR UPDATE$")]
    private static partial Regex Write();

    [GeneratedRegex(@"\b(?:[Cc]lients\b|Client[A-Z]\w+s\b)|(?:Client|Resource)Store|(?:Api|Identity)(?:Resource|Scope)|OpenIddict")]
    private static partial Regex Store();
}

using System.Text.RegularExpressions;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Crypto.Signing;
using TokenSigningBench.Diagnostics.Counting;
using TokenSigningBench.Diagnostics.Explaining;
using TokenSigningBench.Diagnostics.Judging;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Reports;

/// <summary>Fills in the words in braces of Data/causes.yaml.</summary>
internal sealed partial class Advice(Explanation cause, ServerProfile? server)
{
    private const string SqlServer =
        "on SQL Server, SELECT session_id, "
        + "blocking_session_id FROM sys.dm_exec_requests WHERE blocking_session_id <> 0";
    private const string MySql = "on MySQL or MariaDB, SELECT * FROM sys.innodb_lock_waits";
    private const string Postgres =
        "on PostgreSQL, SELECT pid, "
        + "query FROM pg_stat_activity WHERE pid IN (SELECT unnest(pg_blocking_pids(pid)) FROM pg_stat_activity)";
    private const string Sqlite =
        "on SQLite, which has one lock for the whole file, "
        + "any process or request with a transaction open (lsof FILE lists the processes)";

    private readonly Span _span = cause.Span ?? new(SpanKind.Framework, 0);
    private readonly Evidence _evidence = cause.Verdict.Evidence;

    private double Runs => cause.Suspect?.Runs ?? _span.Runs;

    public string Fill(string template) =>
        Spaces().Replace(Hole().Replace(template, hole => WordsFor(hole.Groups[1].Value) ?? ""), " ").Trim();

    private string? WordsFor(string hole) =>
        hole switch
        {
            "count" => Format.Whole(Runs),
            "runs" => Runs >= 1.5 && cause.Suspect is not null ? $", run {Format.Whole(Runs)} times" : "",
            "each" => Format.Time(cause.Ms / Runs),
            "next" => NextSteps.For(cause.Verdict, server),
            "reason" => Reason(),
            "joins"
                when _span.Target?.Contains("JOIN", StringComparison.Ordinal) == true && server?.IsDotNet != false =>
                "If EF Core joins several collections in it, add AsSplitQuery().",
            "stores" when Store().IsMatch($"{_span.Target} {_span.Caller}") => server?.StoreCachingAdvice,
            "storeCaching" => server?.StoreCachingAdvice,
            "blockers" => $"While it waits, find who holds it: {Blockers()}.",
            "pool" => Pool(),
            "poolSetting" => server?.PoolSizeSetting
                ?? "Max Pool Size in the connection string (Maximum Pool Size for Npgsql; 100 by default)",
            "blocks" when _span.Blocks && server?.IsDotNet != false =>
                "It also blocks a thread, which starves the pool under load: await it.",
            "reuse" when _evidence.Kind == EvidenceKind.Har =>
                "The server never saw this time, which passed on the browser's way to it.",
            "reuse" when cause.Suspect is not null => "Keep connections open, so that a login needs no new one: "
                + "share one HttpClient or use IHttpClientFactory, and leave the database's pooling on.",
            "key" => $"{_evidence.Key?.Spec}",
            "keyTime" when _evidence.Key is { } key => key.IsOtherLibrary
                ? $"The server has another crypto library than we timed its {key.Spec} key with, "
                    + "so look at its version."
                : $"The {key.Spec} key explains only {Format.Time(key.LoginMs)} on this machine.",
            "ours" when _evidence.OurLogins.Count > 0 =>
                "These were our own logins, which come faster than a person's. Try fewer --samples first.",
            "rotate" => RecommendedKey.Rotate,
            "keyOnce" => server?.KeyOnceAdvice,
            "fewerSignatures" => server?.FewerSignaturesAdvice,
            _ => null,
        };

    private string Reason() =>
        (cause.Symptom?.Kind, _evidence.Kind) switch
        {
            (SymptomKind.Stops, _) => "Look at who should send that request: the application's own log, "
                + "its way to this server, or the outside provider's error page.",
            (SymptomKind.Refuses, _) when server?.IsDotNet != false =>
                "Set the log level of Microsoft.AspNetCore.Identity to Debug, "
                    + "which says why each was refused, and give that log to tsb diagnose.",
            (_, EvidenceKind.Log) =>
                "This log has no error that goes with them. Log warnings and errors of every category, "
                    + "with each request's id, or run tsb diagnose --pid ID while they fail.",
            _ => "Give tsb diagnose the server's own log of that time, which has its reason.",
        };

    // Only SQL Server puts names in brackets, and only MySQL in backticks.
    private string Blockers() =>
        (_span.Party, _span.Target?.FirstOrDefault(letter => letter is '[' or '`' or '"')) switch
        {
            (Party.Sqlite, _) => Sqlite,
            (_, '[') => SqlServer,
            (_, '`') => MySql,
            (_, '"') => _evidence.Sees.Contains(SpanKind.OwnCode) ? Postgres : $"{Postgres}; {Sqlite}",
            _ => $"{Postgres}; {SqlServer}; {MySql}",
        };

    private string Pool()
    {
        var size = (_evidence.Pool?.Size ?? cause.Said?.PoolSize) is { } most
            ? $"The pool holds {Format.Count(most, "connection")}. "
            : "";
        return size
            + (_span.Holder, _evidence.Pool?.BusiestStatement) switch
            {
                ({ } method, { } statement) => $"They are held by {method}, and mostly for {statement}. "
                    + "Make that quicker, or give it a pool of its own.",
                (null, { } statement) =>
                    $"They are held mostly for {statement}. Make that quicker, or give it a pool of its own.",
                ({ } method, null) => $"They are held by {method}. "
                    + "Let it open its connection late and dispose it early, with no slow call between.",
                _ => "Look for what holds them: a slow statement, a transaction around a slow call, "
                    + "or a connection that is never disposed.",
            };
    }

    [GeneratedRegex(@"\{(\w+)\}")]
    private static partial Regex Hole();

    [GeneratedRegex("  +")]
    private static partial Regex Spaces();

    // The tables and the stores that hold a server's clients and scopes.
    [GeneratedRegex(
        @"\b(?:[Cc]lients\b|Client[A-Z]\w+s\b)|(?:Client|Resource)Store|(?:Api|Identity)(?:Resource|Scope)|OpenIddict"
    )]
    private static partial Regex Store();
}

using System.Buffers;
using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Diagnostics.Counting;

namespace TokenSigningBench.Diagnostics.Reading.Logs;

/// <summary>Tells from a log's entries who wrote it and what it has, and so what more to ask for.</summary>
internal sealed class LogWriter
{
    // The writer shows early, and looking costs time.
    private const int EntriesLookedAt = 20_000;

    private static readonly SearchValues<string> Keycloak = Signs(
        "org.keycloak,ISPN0,ISPN1,io.quarkus,io.vertx,io.agroal,org.infinispan,/realms/"
    );
    private static readonly SearchValues<string> Serilog = Signs(
        "INF],DBG],WRN],ERR], Information], Debug],[Information],Serilog"
    );
    private static readonly SearchValues<string> DotNet = Signs(
        "info: ,dbug: ,warn: ,fail: ,crit: ,Microsoft.,System.,OpenIddict.,IdentityServer"
    );
    private static readonly SearchValues<string> OtherLoggers = Signs("|INFO|,|DEBUG|,|WARN|,|ERROR|,INFO ,DEBUG ");

    private int _entries;
    private bool _namesKeycloak;

    public LogTraits Traits { get; private set; }

    /// <summary>A .NET application's log names Keycloak too, if that is its login server.</summary>
    public ServerProfile? Server =>
        _namesKeycloak && !Traits.HasFlag(LogTraits.DotNet) ? KeycloakProfile.Instance : null;

    public void See(LogEntry entry)
    {
        Traits |= entry.Event switch
        {
            RequestFinished { IsAccessLog: true } => LogTraits.None,
            RequestFinished or RequestStarted => LogTraits.DotNet | LogTraits.Requests,
            QueryRan => LogTraits.DotNet | LogTraits.Queries,
            CallStarted or CallEnded => LogTraits.DotNet | LogTraits.Calls,
            _ => LogTraits.None,
        };
        if (++_entries > EntriesLookedAt)
            return;

        bool Has(SearchValues<string> signs) =>
            entry.Head.AsSpan().ContainsAny(signs) || entry.Text.AsSpan().ContainsAny(signs);
        _namesKeycloak |=
            Has(Keycloak) || (entry.Event as RequestFinished)?.Request?.Path.AsSpan().ContainsAny(Keycloak) == true;
        if (entry.Event is RequestFinished { IsAccessLog: true } || Has(Keycloak))
            return;

        Traits |= entry.IsSerilog || Has(Serilog) ? LogTraits.Serilog | LogTraits.DotNet : LogTraits.None;
        Traits |= entry.Head.AsSpan().ContainsAny(OtherLoggers) ? LogTraits.OtherLogger : LogTraits.None;
        Traits |= Has(DotNet) ? LogTraits.DotNet : LogTraits.None;
    }

    private static SearchValues<string> Signs(string list) =>
        SearchValues.Create(list.Split(','), StringComparison.Ordinal);
}

using System.Buffers;
using TokenSigningBench.Core.Servers;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Diagnostics.Reading.Logs;

/// <summary>Tells from a log's entries who wrote it, and so what to ask for that it does not have yet.</summary>
internal sealed class LogAdvice
{
    // The writer shows early, and looking costs time.
    private const int EntriesLookedAt = 20_000;
    private const string Attach = "run tsb diagnose --pid ID while people log in";

    private static readonly SearchValues<string> Keycloak = Signs(
        "org.keycloak",
        "ISPN0",
        "ISPN1",
        "io.quarkus",
        "io.vertx",
        "io.agroal",
        "org.infinispan"
    );
    private static readonly SearchValues<string> Serilog = Signs(
        "INF]",
        "DBG]",
        "WRN]",
        "ERR]",
        " Information]",
        " Debug]",
        "[Information]",
        "Serilog"
    );
    private static readonly SearchValues<string> Console = Signs(
        "info: ",
        "dbug: ",
        "warn: ",
        "fail: ",
        "crit: ",
        "Microsoft.",
        "System.",
        "OpenIddict.",
        "IdentityServer"
    );
    private static readonly SearchValues<string> OtherLoggers = Signs("|INFO|", "|DEBUG|", "|WARN|", "|ERROR|", "INFO ", "DEBUG ");

    private int _entries;
    private bool _isSerilog;
    private bool _isDotNet;
    private bool _hasOwnLogger;
    private bool _isAccessLog;
    private bool _hasTimedRequests;
    private bool _hasQueries;
    private bool _hasCalls;

    public ServerProfile? Server { get; private set; }

    public bool HasRequests { get; private set; }

    /// <summary>It is a proxy's or a web server's, and so may show the same logins as the application's own log.</summary>
    public bool IsAccessLog => _isAccessLog && !_hasQueries && !_hasCalls;

    public void See(LogEntry entry)
    {
        _isAccessLog |= entry.Event is UntimedRequest or RequestFinished { IsAccessLog: true };
        _hasTimedRequests |= entry.Event is RequestFinished or RequestStarted;
        HasRequests |= _isAccessLog || _hasTimedRequests || entry.Event is EndpointInvoked;
        _hasQueries |= entry.Event is QueryRan;
        _hasCalls |= entry.Event is CallStarted or CallEnded;
        if (++_entries > EntriesLookedAt)
            return;

        bool Has(SearchValues<string> signs) => entry.Head.AsSpan().ContainsAny(signs) || entry.Text.AsSpan().ContainsAny(signs);
        Server ??= Has(Keycloak) ? KeycloakProfile.Instance : null;
        _isSerilog |= entry.IsSerilog || Has(Serilog);
        _hasOwnLogger |= entry.Head.AsSpan().ContainsAny(OtherLoggers);
        _isDotNet |= _isSerilog || Has(Console) || (HasRequests && !_isAccessLog) || _hasQueries || _hasCalls;
    }

    public string NextStep(bool hasLogins)
    {
        if (Server?.TracingAdvice is { } tracing)
            return tracing;
        if (_isAccessLog && !_hasTimedRequests)
            return "Add each request's time to this access log: $request_time in nginx's log_format, time-taken in IIS, or a field duration_ms.";
        if (_hasTimedRequests && !hasLogins)
            return "If its logins go to a path that we do not know, name that with --login-path.";
        if (!_isDotNet)
            return $"Give tsb diagnose the login server's {(_isAccessLog ? "own log, its " : "")}URL and a user, or an export of its traces.";

        (bool IsOn, string Name)[] categories =
            hasLogins && _hasTimedRequests
                ? [(_hasQueries, "Microsoft.EntityFrameworkCore.Database.Command"), (_hasCalls, "System.Net.Http.HttpClient")]
                : [(false, "Microsoft.AspNetCore.Hosting")];
        var missing = categories.Where(category => !category.IsOn).Select(category => category.Name).ToList();
        var setting =
            _isSerilog ? "Serilog:MinimumLevel:Override"
            : _hasOwnLogger ? "your logger's level"
            : "Logging:LogLevel";
        return missing.Count == 0
            ? $"A log shows no more than this: {Attach}."
            : $"To see more, {Attach}. Or set {setting} to Information for {Format.List(missing)}.";
    }

    private static SearchValues<string> Signs(params string[] texts) => SearchValues.Create(texts, StringComparison.Ordinal);
}

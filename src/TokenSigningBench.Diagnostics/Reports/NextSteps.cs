using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Diagnostics.Counting;
using TokenSigningBench.Diagnostics.Judging;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Reports;

/// <summary>The one command or setting that would show what a piece of evidence cannot.</summary>
internal static class NextSteps
{
    private const string Attach = "run tsb diagnose --pid ID while people log in";

    public static string For(Verdict verdict, ServerProfile? server) =>
        (verdict.Evidence.Kind, verdict.Logins.Count > 0) switch
        {
            (EvidenceKind.Url, false) =>
                "To time one, add --user NAME, and for OpenID Connect --client-id ID --redirect-uri URI.",
            (EvidenceKind.Watch, false) => "Watch again while people log in, name the login's route with --login-path, "
                + "or give its URL and a user beside --pid.",
            (EvidenceKind.Watch or EvidenceKind.Url, _) when verdict.Evidence.Sees.Count > 0 =>
                "Give tsb diagnose the server's log of that time too.",
            (EvidenceKind.Watch, _) => "Wait again, for longer or with a lower --when-slower.",
            (EvidenceKind.Har, _) =>
                "A browser sees neither inside a request nor an application's own call to the token endpoint. "
                    + $"Give tsb diagnose the server's log, or {Attach}.",
            (EvidenceKind.Threads, _) =>
                "A dump has no times. Take several while a login is slow, a second apart, and give them together.",
            (EvidenceKind.AccessLog, _) when verdict.Caveats.Any(caveat => caveat.Kind == CaveatKind.NoDurations) =>
                server?.AccessLogAdvice
                    ?? "Add each request's time to this access log: $request_time in nginx's log_format, "
                        + "time-taken in IIS, or a field duration_ms.",
            (EvidenceKind.Spans, _) when server is { IsDotNet: false } =>
                "Take a thread dump during a slow login, with jcmd PID Thread.print, and give it to tsb diagnose.",
            (EvidenceKind.Spans, _) =>
                "Export spans for the database driver and for HttpClient too, if they are missing. "
                    + "On a .NET server, tsb diagnose --pid ID shows the rest.",
            _ when server?.TracingAdvice is { } tracing => tracing,
            (EvidenceKind.Url, _) =>
                "If it is a .NET server, run this again on its machine with --pid ID, which shows where the time goes.",
            _ => ForLog(verdict),
        };

    private static string ForLog(Verdict verdict)
    {
        var traits = verdict.Evidence.Traits;
        if (verdict is { Logins.Count: 0, Evidence.OtherRoutes.Count: > 0 })
            return "If its logins go to a path that we do not know, name that with --login-path.";
        if (!traits.HasFlag(LogTraits.DotNet))
        {
            return "Give tsb diagnose the login server's "
                + $"{(verdict.Evidence.Kind == EvidenceKind.AccessLog ? "own log, its " : "")}URL and a user, "
                + "or an export of its traces.";
        }

        (LogTraits Trait, string Category)[] wanted = traits.HasFlag(LogTraits.Requests)
            ?
            [
                (LogTraits.Queries, "Microsoft.EntityFrameworkCore.Database.Command"),
                (LogTraits.Calls, "System.Net.Http.HttpClient"),
            ]
            : [(LogTraits.Requests, "Microsoft.AspNetCore.Hosting")];
        var missing = wanted.Where(each => !traits.HasFlag(each.Trait)).Select(each => each.Category).ToList();
        var setting =
            traits.HasFlag(LogTraits.Serilog) ? "Serilog:MinimumLevel:Override"
            : traits.HasFlag(LogTraits.OtherLogger) ? "your logger's level"
            : "Logging:LogLevel";
        return missing.Count == 0
            ? $"A log shows no more than this: {Attach}."
            : $"To see more, {Attach}. Or set {setting} to Information for {Format.List(missing)}.";
    }
}

namespace TokenSigningBench.Diagnostics.Reading.Logs;

/// <summary>What an entry reports, of the few things that tell where a login's time goes.</summary>
internal abstract record LogEvent;

internal sealed record RequestStarted(string Method, string Path) : LogEvent;

/// <param name="Request">Null before ASP.NET Core 5, which does not repeat it.</param>
/// <param name="Ms">Null in an access log that has no times.</param>
/// <param name="IsSummary">It is Serilog's one line a request, which may stand beside ASP.NET Core's own.</param>
internal sealed record RequestFinished(RequestStarted? Request, int? Status, double? Ms, bool IsSummary = false)
    : LogEvent
{
    public bool IsAccessLog { get; init; }
}

/// <summary>IdentityServer's own first line for a request.</summary>
internal sealed record EndpointInvoked(string Path) : LogEvent;

internal sealed record QueryStarted(string Sql) : LogEvent;

internal sealed record QueryRan(string Sql, double Ms) : LogEvent;

/// <param name="IsOuter">It is HttpClient's outer pair of lines, which spans any retries of the inner pair.</param>
internal sealed record CallStarted(string Url, bool IsOuter) : LogEvent;

internal sealed record CallEnded(double Ms, bool IsOuter) : LogEvent;

internal sealed record ServerStarted : LogEvent;

internal sealed record ServerStopping : LogEvent;

/// <summary>It begins as one of the others does, and is cut off or damaged.</summary>
internal sealed record Unreadable : LogEvent;

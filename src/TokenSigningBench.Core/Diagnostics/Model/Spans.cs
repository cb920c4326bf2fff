using TokenSigningBench.Core.Diagnostics.Privacy;

namespace TokenSigningBench.Core.Diagnostics.Model;

/// <summary>Makes spans from what a log or an export reports.</summary>
public static class Spans
{
    // A request with more distinct parts than this has no one culprit among the smallest, and memory must stay flat.
    private const int MostParts = 60;

    public static Span Query(string? sql, double startMs, double ms) =>
        string.IsNullOrWhiteSpace(sql)
            ? new(SpanKind.Query, startMs, ms)
            : new(SpanKind.Query, startMs, ms, Redaction.Sql(sql)) { Shape = Redaction.SqlShape(sql) };

    /// <param name="target">From <see cref="Target"/>.</param>
    public static Span Call(string? target, double startMs, double ms) =>
        new(IsSigner(target) ? SpanKind.RemoteSigner : SpanKind.OutgoingCall, startMs, ms, target);

    /// <summary>What may be printed of a URL that was called.</summary>
    public static string? Target(string? url) =>
        Uri.TryCreate(url, UriKind.Absolute, out var parsed) && !parsed.IsFile
            ? Redaction.Url(parsed.Authority, parsed.AbsolutePath)
            : null;

    /// <summary>Key Vault's and Cloud HSM's signing addresses end alike.</summary>
    public static bool IsSigner(string? target) => target?.EndsWith("/sign", StringComparison.OrdinalIgnoreCase) == true;

    /// <summary>Joins alike parts, shrinks parts that overlapped, and gives the rest of the request to the framework.</summary>
    public static List<Span> Fit(IEnumerable<Span> parts, double requestMs)
    {
        var joined = parts
            .OrderByDescending(part => part.Ms)
            .GroupBy(part => (part.Kind, part.Shape, part.Target, part.Caller, part.Detail))
            .Select(alike =>
                alike.First() with
                {
                    Ms = alike.Sum(part => part.Ms),
                    Runs = alike.Sum(part => part.Runs),
                    Basis = alike.Max(part => part.Basis),
                    IsUnfinished = alike.Any(part => part.IsUnfinished),
                }
            )
            .OrderByDescending(part => part.Ms)
            .Take(MostParts)
            .ToList();
        var partsMs = joined.Sum(part => part.Ms);
        var scale = partsMs > requestMs ? requestMs / partsMs : 1;
        var kept = joined.Where(part => part.Kind != SpanKind.Watching).Select(part => part with { Ms = part.Ms * scale });
        return [.. kept, new(SpanKind.Framework, 0, Math.Max(0, requestMs - partsMs))];
    }
}

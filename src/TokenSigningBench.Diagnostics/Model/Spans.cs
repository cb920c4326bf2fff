using TokenSigningBench.Diagnostics.Privacy;

namespace TokenSigningBench.Diagnostics.Model;

/// <summary>Makes spans from what a log or an export reports.</summary>
internal static class Spans
{
    // A request with more distinct parts than this has no one culprit among the smallest, and memory must stay flat.
    private const int MostParts = 60;

    public static Span Query(string? sql, double ms) =>
        string.IsNullOrWhiteSpace(sql)
            ? new(SpanKind.Query, ms)
            : new(SpanKind.Query, ms, Redaction.Sql(sql)) { Shape = Redaction.SqlShape(sql) };

    /// <param name="target">From <see cref="Target"/>.</param>
    public static Span Call(string? target, double ms) =>
        new(IsSigner(target) ? SpanKind.RemoteSigner : SpanKind.OutgoingCall, ms, target);

    /// <summary>What may be printed of a URL that was called.</summary>
    public static string? Target(string? url) =>
        Uri.TryCreate(url, UriKind.Absolute, out var parsed) && !parsed.IsFile
            ? Redaction.Url(parsed.Authority, parsed.AbsolutePath)
            : null;

    /// <summary>The signing addresses of Key Vault, Cloud HSM and HashiCorp Vault have this word.</summary>
    public static bool IsSigner(string? target) => $"{target}/".Contains("/sign/", StringComparison.OrdinalIgnoreCase);

    /// <summary>
    /// Joins alike parts, shrinks parts that overlapped, and gives the rest of the request to the framework.
    /// </summary>
    public static List<Span> Fit(IEnumerable<Span> parts, double requestMs)
    {
        var joined = parts
            .GroupBy(part => (part.Kind, part.Shape, part.Target, part.Caller, part.Party, part.Gap))
            .Select(Join)
            .OrderByDescending(part => part.Ms)
            .Take(MostParts)
            .ToList();
        var partsMs = joined.Sum(part => part.Ms);
        var scale = partsMs > requestMs ? requestMs / partsMs : 1;
        return
        [
            .. joined.Select(part => part with { Ms = part.Ms * scale }),
            new(SpanKind.Framework, Math.Max(0, requestMs - partsMs)),
        ];
    }

    private static Span Join(IEnumerable<Span> alike) =>
        alike.MaxBy(part => part.Ms)! with
        {
            Ms = alike.Sum(part => part.Ms),
            CoreWaitMs = alike.Sum(part => part.CoreWaitMs),
            Runs = alike.Sum(part => part.Runs),
            Basis = alike.Max(part => part.Basis),
            IsUnfinished = alike.Any(part => part.IsUnfinished),
        };
}

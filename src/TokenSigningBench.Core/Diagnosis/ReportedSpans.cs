using TokenSigningBench.Core.Live;
using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Diagnosis;

/// <summary>Server-Timing as spans. The standard fixes no names, so only those that leave little doubt are understood.</summary>
internal static class ReportedSpans
{
    private static readonly Dictionary<string, SpanKind> Kinds = new(StringComparer.OrdinalIgnoreCase)
    {
        ["sign"] = SpanKind.Signing,
        ["signing"] = SpanKind.Signing,
        ["decrypt"] = SpanKind.Signing,
        ["hash"] = SpanKind.PasswordHash,
        ["secret"] = SpanKind.ClientSecretHash,
        ["store"] = SpanKind.Query,
        ["db"] = SpanKind.Query,
        ["database"] = SpanKind.Query,
        ["sql"] = SpanKind.Query,
        ["ldap"] = SpanKind.OutgoingCall,
        ["smtp"] = SpanKind.OutgoingCall,
        ["mail"] = SpanKind.OutgoingCall,
        ["redis"] = SpanKind.OutgoingCall,
        ["kms"] = SpanKind.RemoteSigner,
        ["hsm"] = SpanKind.RemoteSigner,
    };

    /// <param name="checksPassword">In any other request, a hash is not the password's.</param>
    public static IEnumerable<Span> Of(SeenRequest request, bool checksPassword) =>
        request
            .ReportedMs.Where(metric => Kinds.ContainsKey(metric.Key))
            .Select(metric => ToSpan(metric.Key, metric.Value))
            .Where(span => span.Ms > 0 && (span.Kind != SpanKind.PasswordHash || checksPassword));

    /// <summary>A metric for queries or calls need not cover them all, so it can name them but not rule them out.</summary>
    public static bool IsWhole(SpanKind kind) => kind is SpanKind.Signing or SpanKind.PasswordHash or SpanKind.ClientSecretHash;

    // A query's target is its statement, which a metric does not show.
    private static Span ToSpan(string name, double ms)
    {
        var (kind, place) = (Kinds[name], $"'{name}' in Server-Timing");
        return kind == SpanKind.Query ? new(kind, 0, ms, Caller: place) : new(kind, 0, ms, Target: place);
    }
}

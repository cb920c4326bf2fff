using TokenSigningBench.Core.Diagnostics.Model;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>Time that passes before a request can be sent at all.</summary>
internal sealed class NetworkCause() : CauseFinder("network", "setting up connections", SpanKind.Network)
{
    private const string Reuse =
        "Keep connections open, so that a login needs no new one: share one HttpClient or use IHttpClientFactory, and leave the database's pooling on.";

    // A browser's first request to a distant server takes a few round trips.
    public override double LimitMs(Suspect suspect, Thresholds thresholds) => suspect.Place is null ? 500 : NoticeableMs;

    public override string? KeyOf(Span span) => span.Target;

    public override string What(Suspect suspect) =>
        $"setting up a connection ({(suspect.Detail is Details.Connecting or Details.Database ? "DNS or connecting" : suspect.Detail)})";

    public override string Fix(Suspect suspect, Trace trace)
    {
        var check = suspect.Detail switch
        {
            Details.Dns =>
                "Check that the name exists, and look for a dead resolver or a long search list in the DNS settings (ndots in Kubernetes).",
            Details.Tls => "Look for a certificate that is not trusted, or a chain or revocation list that is fetched for each handshake.",
            _ =>
                "Check that the other side is up and that its name, port and firewall are right. Look for a slow resolver, or an IPv6 address that does not answer.",
        };

        return trace.Kind == EvidenceKind.Har ? $"The server never saw this time, which passed on the browser's way to it. {check}"
            : suspect.Endpoint is null ? check
            : $"{Reuse} {check}";
    }
}

using TokenSigningBench.Core.Diagnostics.Model;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>A rate or concurrency limiter keeps the request in its queue.</summary>
internal sealed class RateLimitCause() : CauseFinder("rate-limit", "rate limiters", SpanKind.RateLimit)
{
    public override bool GrowsUnderLoad => true;

    public override string What(Suspect suspect) => "waiting in a rate limiter's queue";

    public override string Fix(Suspect suspect, Trace trace) =>
        "Raise that limiter's PermitLimit or TokenLimit, as one login makes several requests. Partition it by user or by address, so "
        + "that people do not queue behind each other, and behind a proxy check that it sees the client's address and not the proxy's.";
}

using TokenSigningBench.Core.Diagnostics.Model;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>What our own login took from here, beyond what the watched process spent on it.</summary>
internal sealed class OutsideCause() : CauseFinder(UnexplainedCause.Unexplained, "outside the process", SpanKind.Outside)
{
    public override double LimitMs(Suspect suspect, Thresholds thresholds) => thresholds.ElsewhereMs;

    public override string What(Suspect suspect) => "spent outside this process, as in a proxy or the network,";

    public override string Fix(Suspect suspect, Trace trace) =>
        "Look at the proxy in front, its rate limits and retries, and at any other node that the login goes through. "
        + "Run this on the server's own address to compare.";
}

using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>What our own login took from here, beyond what the watched process spent on it.</summary>
internal sealed class OutsideCause() : CauseFinder(UnexplainedCause.Unexplained, "outside the process", SpanKind.Outside)
{
    public override double LimitMs(Suspect suspect, Thresholds thresholds) => thresholds.ElsewhereMs;

    public override string What(Suspect suspect) => "spent outside this process, before the request reached it or after it had answered,";

    public override string Fix(Suspect suspect, Trace trace) =>
        "Look at the proxy, the network and any other node that the login goes through. Run this on the server's own address to compare.";
}

using TokenSigningBench.Core.Diagnostics.Model;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>Work that is ready waits because the pool's threads are all computing.</summary>
internal sealed class QueueingCause() : CauseFinder(Queueing, "waiting for a core", SpanKind.Queued)
{
    public const string Queueing = "queueing";

    public override bool GrowsUnderLoad => true;

    public override double LimitMs(Suspect suspect, Thresholds thresholds) => thresholds.ElsewhereMs;

    public override string Fix(Suspect suspect, Trace trace) =>
        "The cores are all busy. tsb size says how many your peak needs, and what a cheaper key or hasher would save.";
}

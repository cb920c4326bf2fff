using TokenSigningBench.Core.Diagnostics.Model;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>The collector's pauses, wherever the garbage came from.</summary>
internal sealed class GcCause() : CauseFinder("gc", "garbage collection", SpanKind.Gc)
{
    public override bool GrowsUnderLoad => true;

    public override string What(Suspect suspect) => "pauses for garbage collection";

    public override string Fix(Suspect suspect, Trace trace) =>
        "Remove any call to GC.Collect, and allocate less there: reuse large buffers through ArrayPool, and keep fewer objects alive.";
}

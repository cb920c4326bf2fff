using TokenSigningBench.Core.Diagnostics.Model;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>The kernel stops a container that has used its CPU quota, until the next period.</summary>
internal sealed class CpuThrottlingCause() : CauseFinder("cpu-throttling", "CPU throttling", SpanKind.Throttled)
{
    public override bool GrowsUnderLoad => true;

    public override string What(Suspect suspect) => "the container being stopped at its CPU limit";

    public override string Fix(Suspect suspect, Trace trace) =>
        "Raise the container's CPU limit to a whole core or more, or remove it. tsb size says how many cores your peak needs.";
}

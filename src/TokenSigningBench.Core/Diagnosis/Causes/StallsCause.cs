using TokenSigningBench.Core.Diagnostics.Model;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>The whole process stands still now and then. Its id also serves for any occasional delay of which no more is known.</summary>
internal sealed class StallsCause() : CauseFinder(Stalls, "standstills of the whole process", SpanKind.Standstill)
{
    public const string Stalls = "stalls";

    public override string What(Suspect suspect) => "time in which the whole process stood still";

    public override string Fix(Suspect suspect, Trace trace) =>
        "No method of yours is to blame. Look for what stops a whole process: a debugger or a memory dump, swapping, a paused "
        + "container, or a snapshot or migration of the virtual machine.";
}

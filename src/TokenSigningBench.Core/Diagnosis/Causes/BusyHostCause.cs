using TokenSigningBench.Core.Diagnostics.Model;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>The server's threads are ready to run, and other processes have the cores.</summary>
internal sealed class BusyHostCause() : CauseFinder("busy-host", "other processes' use of the CPU", SpanKind.BusyHost)
{
    public override string What(Suspect suspect) => "waiting for a core that other processes are using";

    public override string Fix(Suspect suspect, Trace trace) =>
        "Find those processes with top on the host, and move them, limit them or run them at another time. Or reserve cores for the "
        + "login server, as a CPU request does in Kubernetes.";
}

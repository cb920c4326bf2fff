using TokenSigningBench.Core.Diagnostics.Model;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>Waiting for a lock or a semaphore, on a thread or awaited.</summary>
internal sealed class LockContentionCause() : CauseFinder("lock-contention", "locks", SpanKind.Lock)
{
    public override bool GrowsUnderLoad => true;

    public override string What(Suspect suspect) => "waiting for a lock";

    public override string Fix(Suspect suspect, Trace trace) =>
        "Logins take turns at this lock. Do the slow work outside it, lock for each user or key, or use a concurrent collection.";
}

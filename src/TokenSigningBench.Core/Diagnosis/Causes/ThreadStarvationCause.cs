using TokenSigningBench.Core.Diagnostics.Model;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>Work that is ready waits for a thread, because the pool's threads are blocked.</summary>
internal sealed class ThreadStarvationCause() : CauseFinder("thread-starvation", "waiting for a thread", SpanKind.Starved)
{
    public override bool GrowsUnderLoad => true;

    public override string What(Suspect suspect) => "waiting for a thread, while the pool's threads are blocked";

    public override string Fix(Suspect suspect, Trace trace) =>
        "Await the blocked call: replace .Result, .Wait(), GetResult() or Thread.Sleep there with await, and make its callers async. "
        + "Until then, ThreadPool.SetMinThreads hides the fault.";
}

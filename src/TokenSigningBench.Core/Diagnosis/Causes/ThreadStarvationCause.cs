using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>Work that is ready waits for a thread, because the pool's threads are blocked.</summary>
internal sealed class ThreadStarvationCause() : CauseFinder("thread-starvation", "waiting for a thread", SpanKind.Starved)
{
    public override bool GrowsUnderLoad => true;

    // Under such a load, requests also wait in the socket before the server sees them.
    public override IEnumerable<Suspect> Suspects(TypicalLogin login)
    {
        var starved = new Suspect([.. login.Of(Kind)]);
        return [login.Concurrency is not null && starved.Ms > NoticeableMs ? new(starved.Spans, login.OutsideMs) : starved];
    }

    public override string What(Suspect suspect) => "waiting for a thread, while the pool's threads are blocked";

    public override string Fix(Suspect suspect, Trace trace) =>
        "Await the blocked call: replace .Result, .Wait(), GetResult() or Thread.Sleep there with await, and make its callers async. "
        + "Until then, ThreadPool.SetMinThreads hides the fault.";
}

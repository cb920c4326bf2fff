using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>HTTP, or any other wait: a directory, a mail server, a cache.</summary>
internal sealed class OutgoingCallCause() : CauseFinder("outgoing-call", "outgoing calls", SpanKind.OutgoingCall)
{
    public override string? KeyOf(Span span) => span.Target ?? span.Caller;

    public override string What(Suspect suspect) =>
        suspect is { Target: null, Caller: not null } ? "a wait in your code" : "a call to another service";

    public override string Fix(Suspect suspect, Trace trace) =>
        "Cache its answer, or move it out of the login if the tokens do not depend on it, and give it a short time-out."
        + (suspect.Blocks ? " It also blocks a thread, which starves the pool under load: await it." : "");
}

using TokenSigningBench.Core.Diagnostics.Model;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>A healthy server loads no key during a request, so even a little is a fault.</summary>
internal sealed class KeyLoadingCause() : CauseFinder("key-loading", "loading keys", SpanKind.KeyLoading)
{
    public override double LimitMs(Suspect suspect, Thresholds thresholds) => 5;

    public override string What(Suspect suspect) => "loading a key again and again";

    public override string Fix(Suspect suspect, Trace trace) =>
        $"Load the key once, at start-up, and do not dispose it. {trace.Server?.KeyOnceAdvice}".TrimEnd();
}

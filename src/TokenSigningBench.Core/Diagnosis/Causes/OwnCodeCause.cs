using TokenSigningBench.Core.Diagnostics.Model;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>CPU in the application's methods, and in the libraries that they call.</summary>
internal sealed class OwnCodeCause() : CauseFinder("own-code", "your own code", SpanKind.OwnCode)
{
    public override string? KeyOf(Span span) => span.Caller?.Split('.')[0];

    public override string What(Suspect suspect) => "CPU time in your own code";

    public override string Fix(Suspect suspect, Trace trace) => "Do that work once and cache the result, or move it out of the login.";
}

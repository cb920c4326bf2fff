using TokenSigningBench.Core.Diagnostics.Model;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>Exceptions that are thrown and caught in the ordinary course of a login.</summary>
internal sealed class ExceptionsCause() : CauseFinder("exceptions", "exceptions", SpanKind.Throwing)
{
    public override string What(Suspect suspect) => $"throwing and catching {Format.Count((long)Math.Round(suspect.Count), "exception")}";

    public override string Fix(Suspect suspect, Trace trace) =>
        "Test for that case in place of catching it, with TryParse, TryGetValue or a result that says what went wrong. "
        + "Watching makes each throw dearer, so the gain may be smaller than this.";
}

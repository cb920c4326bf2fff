using TokenSigningBench.Core.Diagnostics.Model;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>What the evidence does not account for.</summary>
internal sealed class UnexplainedCause() : CauseFinder(Unexplained, "the rest", SpanKind.Framework)
{
    public const string Unexplained = "unexplained";

    public override double LimitMs(Suspect suspect, Thresholds thresholds) => thresholds.ElsewhereMs;

    public override IReadOnlyList<string> Rivals(Suspect suspect, Trace trace) =>
        suspect.ShareOf(part => part.Request.Signs) > 0.5 && !trace.Sees(SpanKind.Signing) ? ["key-loading", "remote-signer"] : [];

    public override string Fix(Suspect suspect, Trace trace)
    {
        if (trace.Sees(SpanKind.OwnCode))
            return "Run this again with --keep-trace login.nettrace, and open that file in PerfView or Visual Studio.";

        var suspects =
            Rivals(suspect, trace).Count > 0
                ? "That step signs, and signing was not measured, so suspect a key that is loaded for each request, or a remote signer. "
                    + "It may as well be a query, a call, the client secret's hash or your own code."
                : "It may be a query, a call to another service or your own code.";
        return $"Get better evidence, as this cannot tell. {suspects} {trace.NextStep}";
    }
}

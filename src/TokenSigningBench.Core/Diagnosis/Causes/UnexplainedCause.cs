using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>What the evidence does not account for.</summary>
internal sealed class UnexplainedCause() : CauseFinder("unexplained", "the rest", SpanKind.Framework)
{
    public override IEnumerable<Suspect> Suspects(TypicalLogin login)
    {
        var rest = new Suspect([.. login.Of(Kind).Where(span => !login.IsInPasswordStep(span))], login.OutsideMs);
        var isWhereItSigns = rest.Spans.Where(span => span.Request.Signs).Sum(span => span.Ms) > rest.Ms / 2;
        var mayBeSigning = isWhereItSigns && !login.Trace.Visible.Contains(SpanKind.Signing);
        return [mayBeSigning ? rest with { Rivals = ["key-loading", "remote-signer"] } : rest];
    }

    public override double LimitMs(Thresholds thresholds) => thresholds.ElsewhereMs;

    public override string What(Suspect suspect) =>
        suspect.IsMostlyOutside ? "outside this process" : "time that this evidence cannot explain";

    public override string Fix(Suspect suspect, Trace trace)
    {
        if (suspect.IsMostlyOutside)
            return "Look at the proxy, the network and any other node or service that the login goes through. Run this on the server's own address to compare.";
        if (trace.SeesRuntime)
            return "Run this again with --keep-trace login.nettrace, and open that file in PerfView or Visual Studio.";

        var suspects =
            suspect.Rivals.Count > 0
                ? "That step signs, and signing was not measured, so suspect a key that is loaded for each request, or a remote signer. "
                    + "It may as well be a query, a call, the client secret's hash or your own code."
                : "It may be a query, a call to another service or your own code.";
        return $"Get better evidence, as this cannot tell. {suspects} {trace.NextStep}";
    }
}

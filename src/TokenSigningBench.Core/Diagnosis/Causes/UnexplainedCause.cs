using TokenSigningBench.Core.Servers;
using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>What the evidence does not account for.</summary>
internal sealed class UnexplainedCause() : CauseFinder("unexplained", "the rest", SpanKind.Framework)
{
    public override IEnumerable<Suspect> Suspects(TypicalLogin login) => [new([.. login.Of(Kind)], login.OutsideMs)];

    public override double LimitMs(Thresholds thresholds) => thresholds.ElsewhereMs;

    public override string What(Suspect suspect) =>
        suspect.IsMostlyOutside ? "outside this process" : "in the server's own code, for no reason that this trace shows";

    public override string Fix(Suspect suspect, ServerProfile? server) =>
        suspect.IsMostlyOutside
            ? "Look at the proxy, the network and any other node or service that the login goes through. Run this on the server's own address to compare."
            : "Run this again with --keep-trace login.nettrace, and open that file in PerfView or Visual Studio.";
}

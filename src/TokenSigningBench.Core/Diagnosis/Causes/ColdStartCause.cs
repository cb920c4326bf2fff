using TokenSigningBench.Core.Diagnostics.Model;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>The first logins compile code, build EF Core's model, open connections and fill caches.</summary>
internal sealed class ColdStartCause() : CauseFinder(ColdStart, "warming up", SpanKind.Framework)
{
    public const string ColdStart = "cold-start";

    // Compiling makes any part of a first login look slow, but not this slow.
    private const double OwnFaultMs = 1500;

    public override int Precedence => int.MaxValue;

    public override bool Claims(LoginSpan part, Trace trace) =>
        part is { IsCold: true, Span: { Kind: SpanKind.Framework } or { Kind: not SpanKind.RoundTrip, Ms: < OwnFaultMs } };

    // Any .NET server's first login takes a second or so longer.
    public override double LimitMs(Suspect suspect, Thresholds thresholds) => 2500;

    public override Basis BasisOf(Suspect suspect, Trace trace) => Basis.Estimated;

    public override string What(Suspect suspect) =>
        suspect.ShareOf(part => part.Login.Warmth == Warmth.AfterStart) > 0.5
            ? "a cold start, just after the server had started,"
            : "what looks like a cold start, after the server had started or been idle,";

    public override string Fix(Suspect suspect, Trace trace) =>
        "Keep the server running: turn on Always On on App Service, or set idleTimeout to 0 and startMode to AlwaysRunning on IIS, "
        + "and do not let it or its database scale to zero. After each start, send it a test login before it takes traffic.";
}

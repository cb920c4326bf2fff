using TokenSigningBench.Core.Diagnostics.Model;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>From outside, a costly hash and a wait for a directory look the same. Neither may be stated, and no hash weakened.</summary>
internal sealed class PasswordStepCause() : CauseFinder("password-hash", "the password step", SpanKind.Framework)
{
    public override int Precedence => 1;

    public override bool Claims(LoginSpan part, Trace trace) =>
        part is { Span.Kind: SpanKind.Framework, Request.Step: LoginStep.Password }
        && !trace.Sees(SpanKind.PasswordHash)
        && !part.Request.Spans.Any(span => span.Kind == SpanKind.PasswordHash);

    public override Basis BasisOf(Suspect suspect, Trace trace) => Basis.Suspected;

    public override IReadOnlyList<string> Rivals(Suspect suspect, Trace trace) =>
        MaySign(suspect, trace) ? ["outgoing-call", "key-loading", "remote-signer"] : ["outgoing-call"];

    public override double LimitMs(Suspect suspect, Thresholds thresholds) => thresholds.PasswordCheckMs;

    public override double RemainsMs(Suspect suspect, Trace trace) => Math.Min(suspect.Ms, PasswordHashCause.UsualMs);

    public override string Fix(Suspect suspect, Trace trace) =>
        "Find out which it is, as this cannot tell: a costly password hash, or a wait for a directory (LDAP), mail or the user store. "
        + (MaySign(suspect, trace) ? "That request also signs, so it may be a key that is loaded each time, or a remote signer. " : "")
        + $"Run tsb diagnose FILE on one stored hash: if that costs far less than this step, it is not the hash. {trace.NextStep}";

    private static bool MaySign(Suspect step, Trace trace) => step.Parts.Any(part => part.Request.Signs) && !trace.Sees(SpanKind.Signing);
}

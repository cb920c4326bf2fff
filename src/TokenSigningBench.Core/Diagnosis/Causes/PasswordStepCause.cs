using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>From outside, a costly hash and a wait for a directory look the same. Neither may be stated, and no hash weakened.</summary>
internal sealed class PasswordStepCause() : CauseFinder("password-hash", "the password step", SpanKind.Framework)
{
    public override Culprit Culprit => Culprit.PasswordCheck;

    public override IEnumerable<Suspect> Suspects(TypicalLogin login) =>
        [new([.. login.Of(Kind).Where(login.IsInPasswordStep)]) { Basis = Basis.Suspected, Rivals = ["outgoing-call"] }];

    public override double LimitMs(Thresholds thresholds) => thresholds.PasswordCheckMs;

    public override double RemainsMs(Suspect suspect) => Math.Min(suspect.Ms, PasswordHashCause.UsualMs);

    public override string Fix(Suspect suspect, Trace trace) =>
        "Find out which of two things it is, as this cannot tell: a costly password hash, or a wait for a directory (LDAP), mail or "
        + $"the user store. Run tsb diagnose FILE on one stored hash, which says what the hash costs. {trace.NextStep}";
}

using TokenSigningBench.Core.Diagnostics.Model;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>A password hash is meant to be slow, so only an unusual one stands out.</summary>
internal sealed class PasswordHashCause() : CauseFinder("password-hash", "the password hash", SpanKind.PasswordHash)
{
    // What tsb calibrate aims at by default.
    public const double UsualMs = 250;

    public override double LimitMs(Suspect suspect, Thresholds thresholds) => thresholds.PasswordCheckMs;

    public override double RemainsMs(Suspect suspect, Trace trace) => Math.Min(suspect.Ms, UsualMs);

    public override string Fix(Suspect suspect, Trace trace) =>
        $"Run tsb calibrate on the server: it finds the strongest cost that fits {UsualMs} ms, and says if that is still strong enough. "
        + "A stored hash keeps its old cost until you rehash it at login.";
}

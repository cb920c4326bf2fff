using TokenSigningBench.Core.Diagnostics.Model;
using TokenSigningBench.Core.Signing;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>Private-key operations on the server itself: signatures, and decrypting what it encrypted.</summary>
internal sealed class SigningCause() : CauseFinder("signing", "signing", SpanKind.Signing)
{
    // No server signs this many times slower than this machine.
    private const double SlowestFactor = 4;

    public override double LimitMs(Suspect suspect, Thresholds thresholds) => thresholds.SigningMs;

    public override double RemainsMs(Suspect suspect, Trace trace) => suspect.Ms * (LargeKey(suspect, trace)?.UsualShare ?? 0);

    public override Basis BasisOf(Suspect suspect, Trace trace) => Rivals(suspect, trace).Count > 0 ? Basis.Suspected : suspect.Basis;

    // From outside, all that a token costs looks like its signature.
    public override IReadOnlyList<string> Rivals(Suspect suspect, Trace trace) =>
        trace.Key is not null && LargeKey(suspect, trace) is null && !trace.Sees(Kind) ? ["key-loading", "remote-signer"] : [];

    public override string What(Suspect suspect) => "private-key operations";

    public override string Fix(Suspect suspect, Trace trace)
    {
        if (LargeKey(suspect, trace) is { } large)
            return $"The {large.Spec} key is what costs. {RecommendedKey.Rotate}";
        if (trace.Key is not { } key)
            return "The key is large, it signs very often, or the code that signs is slower than .NET's own. Give tsb diagnose the server's URL, which shows the key.";

        var lookFor = trace.Sees(Kind)
            ? "code that signs more slowly than .NET's own, or far more often than a login needs."
            : $"a key that is loaded for every token, a remote signer, a busy processor or a slow write of each token. {trace.NextStep}";
        return key.IsOtherLibrary
            ? $"The server has another crypto library than we timed its {key.Spec} key with. Look at its version, and for {lookFor}"
            : $"The {key.Spec} key explains only {Format.Time(key.LoginMs)} on this machine, so look for {lookFor}";
    }

    // A smaller key is the fix only where the key's size explains the time.
    private static TracedKey? LargeKey(Suspect suspect, Trace trace) =>
        trace.Key is { Spec.Type: KeyTypes.Rsa } key
        && key.Spec.Bits > RecommendedKey.Spec.Bits
        && suspect.Ms <= SlowestFactor * key.LoginMs
            ? key
            : null;
}

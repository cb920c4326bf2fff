using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>Private-key operations on the server itself: signatures, and decrypting what it encrypted.</summary>
internal sealed class SigningCause() : CauseFinder(Signing, "signing", SpanKind.Signing)
{
    public const string Signing = "signing";

    public override Culprit Culprit => Culprit.Signing;

    public override double LimitMs(Thresholds thresholds) => thresholds.SigningMs;

    public override string What(Suspect suspect) => "private-key operations";

    public override string Fix(Suspect suspect, Trace trace) =>
        "The key is large, it signs very often, or the code that signs is slower than .NET's own. If the key is large, move to "
        + "RSA-2048, RSA-3072 for 128-bit strength, or ES256: "
        + "tsb certs rotate --from URL --key rsa-2048 gives the steps.";
}

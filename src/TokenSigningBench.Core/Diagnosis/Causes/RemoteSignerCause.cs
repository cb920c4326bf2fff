using TokenSigningBench.Core.Diagnostics.Model;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>Waiting for a vault, a KMS or an HSM to sign.</summary>
internal sealed class RemoteSignerCause() : CauseFinder("remote-signer", "a remote signer", SpanKind.RemoteSigner)
{
    public override double LimitMs(Suspect suspect, Thresholds thresholds) => thresholds.SigningMs;

    public override string What(Suspect suspect) => "waiting for a remote signer";

    public override string Fix(Suspect suspect, Trace trace) =>
        "Each token waits for the signer. Keep one client for it, in the same region, or if your policy allows, sign with a key that is "
        + $"fetched once. {trace.Server?.FewerSignaturesAdvice}".TrimEnd();
}

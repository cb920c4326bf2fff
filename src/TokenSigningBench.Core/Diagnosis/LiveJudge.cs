using TokenSigningBench.Core.Costs;
using TokenSigningBench.Core.Diagnosis.Causes;
using TokenSigningBench.Core.Live;
using TokenSigningBench.Core.Signing;
using TokenSigningBench.Core.Statistics;
using TokenSigningBench.Core.Text;
using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Diagnosis;

/// <summary>Has the attributor judge what was seen from outside, and adds what a trace cannot hold: the cost of the signing key.</summary>
internal sealed class LiveJudge(Observations seen, RequestCost login, KeyInUse key, Thresholds thresholds)
{
    // No server signs this many times slower than this machine.
    private const double SlowestFactor = 4;

    private readonly LoginSplitter _splitter = new(seen, login.Model, key.Costs.On(login.Model.Server));

    /// <summary>A login's private-key operations, by a timing on this machine.</summary>
    private double KeyMs => login.Of(PartName.Signing).Concat(login.Of(PartName.Decryption)).Sum(part => part.ServerMs);

    public (Attribution Found, LiveVerdict Verdict) Judge()
    {
        var found = new Attributor(OutsideTrace.Of(seen, _splitter, login.Model.Server), null, thresholds).Attribute();
        var causes = found.Causes.Select(cause => cause.Id == SigningCause.Signing ? BesideKey(cause, found) : cause);
        found = found with { Causes = [.. causes, .. FromKeyAlone(found)] };
        return (found, Verdict().SettledBy(found));
    }

    private LiveVerdict Verdict()
    {
        if (seen.Timed.Count == 0)
            return new(Culprit.None, 0, 0, KeyMs, 0, 0, thresholds, [key.InWords], null, null);

        var logins = seen.Timed.Select(_splitter.Split).ToList();
        double MedianMs(Func<TracedRequest, Span, bool> counts) =>
            logins.Select(each => each.Sum(request => request.Spans.Where(span => counts(request, span)).Sum(span => span.Ms))).Median();

        var isHashMeasured = _splitter.Measured.Contains(SpanKind.PasswordHash);
        var totalMs = seen.Login.Sum(step => step.MedianMs);
        var networkMs = MedianMs((_, span) => span.Kind == SpanKind.Network);
        var signingMs = MedianMs((_, span) => span.Kind is SpanKind.Signing or SpanKind.RemoteSigner);
        var passwordMs = MedianMs(
            (request, span) =>
                span.Kind == SpanKind.PasswordHash || (span.Kind == SpanKind.Framework && request.ChecksPassword && !isHashMeasured)
        );
        var elsewhereMs = Math.Max(0, totalMs - networkMs - signingMs - passwordMs);
        return new(
            Culprit.None,
            totalMs,
            networkMs,
            signingMs,
            passwordMs,
            elsewhereMs,
            thresholds,
            [key.InWords, .. _splitter.Evidence],
            null,
            null
        );
    }

    // A smaller key is the fix only where the key's size explains the time.
    private Cause BesideKey(Cause signing, Attribution found)
    {
        if (key.Costs.Signer is not { Sign: { } sign } signer)
            return signing;

        if (signer.Spec is { Type: KeyTypes.Rsa, Bits: > KeySpec.MinimumRsaBits } && signing.Ms <= SlowestFactor * KeyMs)
        {
            return signing with
            {
                Fix =
                    $"Rotate from {signer.Spec} to RSA-2048, or RSA-3072 for 128-bit strength: tsb certs rotate --from URL --key rsa-2048 gives the steps.",
                ExpectedMs = signing.ExpectedMs + (signing.Ms * key.Costs.UsualRsaMs / sign.Ms),
            };
        }

        var isMeasured = signing.Basis == Basis.Measured;
        return signing with
        {
            Basis = isMeasured ? Basis.Measured : Basis.Suspected,
            What = isMeasured ? signing.What : "issuing tokens",
            Rivals = ["key-loading", "remote-signer"],
            Fix =
                $"The {signer.Spec} key explains only {Format.Time(KeyMs)} on this machine, so look for a key that is loaded for every token, "
                + $"a remote signer, a busy processor or a slow write of each token to the store. {found.NextStep}",
        };
    }

    private Cause[] FromKeyAlone(Attribution found)
    {
        if (seen.Timed.Count > 0 || key.Costs.Signer is not { } signer || KeyMs <= thresholds.SigningMs)
            return [];

        var fix = $"See first what a login takes. {found.NextStep}";
        return
        [
            new(SigningCause.Signing, KeyMs, null, null, null, key.IsKnown ? Basis.Estimated : Basis.Suspected, fix, null)
            {
                Culprit = Culprit.Signing,
                Headline =
                    $"No login was timed. With {signer.Spec}, one would spend about {Format.Time(KeyMs)} on signing, by a timing on this machine",
            },
        ];
    }
}

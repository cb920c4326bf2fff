using TokenSigningBench.Core.Costs;
using TokenSigningBench.Core.Live;
using TokenSigningBench.Core.Servers;
using TokenSigningBench.Core.Signing;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Diagnosis;

/// <summary>Splits a login that was timed from outside into signing, the password check and the rest.</summary>
internal sealed class LiveJudge(Observations seen, RequestCost login, UnitCosts costs)
{
    // What tsb calibrate aims at by default.
    private const double UsualHashMs = 250;

    private readonly List<string> _evidence = [];
    private readonly OperationCosts _local = costs.On(login.Model.Server);

    private double LocalSignatureMs => _local.Sign?.ServerMs ?? 0;

    public LiveVerdict Judge(Thresholds thresholds)
    {
        var totalMs = seen.Login.Sum(step => step.MedianMs);
        var serverMs = seen.Login.Sum(ServerMs);
        var signatureMs = OneSignatureMs();
        var passwordMs = PasswordCheckMs(signatureMs);

        // An estimate cannot exceed the time that the server was seen to take.
        var keyMs = (login.Model.Signatures * signatureMs) + login.Of(PartName.Decryption).Sum(part => part.ServerMs);
        var signingMs = seen.Login.Count == 0 ? keyMs : Math.Min(keyMs, serverMs - passwordMs);
        var elsewhereMs = Math.Max(0, serverMs - passwordMs - signingMs);
        _evidence.Add(
            $"A login has {LoginModel.InWords(login.Model.Signatures, login.Model.Decryptions)}, so signing is {Format.Time(signingMs)}."
        );
        ExplainTheRest(elsewhereMs);

        (Culprit Name, double Ms, double Limit)[] parts =
        [
            (Culprit.Signing, signingMs, thresholds.SigningMs),
            (Culprit.PasswordCheck, passwordMs, thresholds.PasswordCheckMs),
            (Culprit.Elsewhere, elsewhereMs, thresholds.ElsewhereMs),
        ];
        var culprit = parts.Where(part => part.Ms > part.Limit).OrderByDescending(part => part.Ms).FirstOrDefault();
        var remedy = RemedyFor(culprit.Name, culprit.Ms, signatureMs);
        var expectedMs = seen.Login.Count == 0 ? null : totalMs - remedy?.SavesMs;
        return new(
            culprit.Name,
            totalMs,
            totalMs - serverMs,
            signingMs,
            passwordMs,
            elsewhereMs,
            thresholds,
            _evidence,
            remedy?.Fix,
            expectedMs
        );
    }

    private Step? Find(string name) => seen.Login.Concat(seen.Probes).FirstOrDefault(step => step.Name == name);

    private double ServerMs(Step? step) => step is null ? 0 : Math.Max(0, step.MedianMs - (step.Requests * seen.RoundTripMs));

    private double OneSignatureMs()
    {
        var local = _local.Sign is { } sign
            ? $"{sign.What} takes {Format.Time(sign.ServerMs)} by a timing on this machine"
            : "The key could not be timed";
        if (Find(Step.SessionWithCode) is not { } withCode || Find(Step.SessionWithIdToken) is not { } withIdToken)
        {
            _evidence.Add($"No probe isolated a signature, so it is an estimate: {local}.");
            return LocalSignatureMs;
        }

        var ms = Math.Max(0, withIdToken.MedianMs - withCode.MedianMs);
        _evidence.Add(
            $"With a session, authorize takes {Format.Time(withCode.MedianMs)}, "
                + $"and {Format.Time(withIdToken.MedianMs)} with an id_token: one costs {Format.Time(ms)}. {local}."
        );
        return ms;
    }

    private double PasswordCheckMs(double signatureMs)
    {
        var requestMs = ServerMs(Find(Hop.Password));
        if (requestMs == 0)
            return 0;

        // Some servers answer the password with the response itself, so that request also holds an authorize and its tokens.
        var holdsAuthorize = Find(Hop.Callback) is null && Find(Hop.Consent) is null;
        var tokensInResponse = login.Model.Flow.Split(' ').Count(part => part != Flows.Code);
        var authorizeMs = holdsAuthorize ? ServerMs(Find(Step.SessionWithCode)) + (signatureMs * tokensInResponse) : 0;
        var ms = Math.Max(0, requestMs - authorizeMs);
        var how = authorizeMs > 0 ? ": its request, less the authorize inside it" : "";
        _evidence.Add($"Checking the password, with the user lookup, takes {Format.Time(ms)}{how}.");
        if (_local.Hash is not { } hash)
            return ms;

        // A server three times slower than this machine is possible. More than that is not the hash.
        var hashMs = login.Model.Server.Speed is null ? hash.Native.Ms : hash.Native.Ms * (hash.ServerFactor ?? SpeedStudy.PlausibleFactor);
        var isMostlyLookup = ms > (3 * hashMs) + 20;
        var rest = isMostlyLookup ? ", so the rest is the lookup, and counts as elsewhere" : "";
        _evidence.Add($"The stored hash that you gave accounts for about {Format.Time(hashMs)} of that{rest}.");
        return isMostlyLookup ? hashMs : ms;
    }

    private void ExplainTheRest(double ms)
    {
        if (seen.Login.Count == 0)
        {
            _evidence.Add(
                "No login was timed, so only the published keys were judged. Add --client-id, --redirect-uri, --user and --user-password-env."
            );
        }
        else if (seen.Login.Where(step => step.Name != Hop.Password).MaxBy(ServerMs) is { } slowest)
        {
            _evidence.Add(
                $"That leaves {Format.Time(ms)}. The slowest step with no password check is {slowest.Name}, at {Format.Time(slowest.MedianMs)}."
            );
        }
    }

    private Remedy? RemedyFor(Culprit culprit, double ms, double signatureMs) =>
        culprit switch
        {
            Culprit.Signing
                when costs.Signer is { Spec: { Type: KeyTypes.Rsa, Bits: > KeySpec.MinimumRsaBits }, Sign: { } sign }
                    && signatureMs <= 4 * LocalSignatureMs => new(
                "Rotate to RSA-2048, or RSA-3072 for 128-bit strength: tsb certs new --key rsa-2048 --out keys",
                (ms - login.Of(PartName.Decryption).Sum(part => part.ServerMs)) * (1 - (costs.UsualRsaMs / sign.Ms))
            ),
            Culprit.Signing => new(
                "A token costs far more than its key explains. "
                    + "Look for a key that is loaded for every token, a remote signer, or a slow write of each token to the store.",
                ms * Math.Max(0, 1 - (LocalSignatureMs / signatureMs))
            ),
            Culprit.PasswordCheck => new(
                $"Lower the hash's cost to what tsb calibrate finds on the server; {Format.Time(UsualHashMs)} is assumed here. "
                    + "If it is already that low, the user lookup is slow: give a stored hash beside the URL to tell.",
                Math.Max(0, ms - UsualHashMs)
            ),
            Culprit.Elsewhere => new(
                "From outside, this could be the store's queries, a key loaded for each request, a remote signer, "
                    + "a call to another service or the client secret's hash. On a .NET server, add --pid to see which.",
                ms
            ),
            _ => null,
        };

    private sealed record Remedy(string Fix, double SavesMs);
}

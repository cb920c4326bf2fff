using TokenSigningBench.Core.Costs;
using TokenSigningBench.Core.Live;
using TokenSigningBench.Core.Servers;
using TokenSigningBench.Core.Signing;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Diagnosis;

public enum Cause
{
    None,
    Signing,
    PasswordCheck,
    Elsewhere,
}

/// <summary>Above these, a part of one login stands out.</summary>
public sealed record Thresholds(double SigningMs = 50, double PasswordCheckMs = 500, double ElsewhereMs = 200);

/// <summary>A live login's time by part, and the part that is to blame.</summary>
/// <param name="ExpectedMs">The whole login's time once the cause is fixed.</param>
public sealed record LiveVerdict(
    Cause Cause,
    double TotalMs,
    double NetworkMs,
    double SigningMs,
    double PasswordCheckMs,
    double ElsewhereMs,
    Thresholds Thresholds,
    IReadOnlyList<string> Evidence,
    string? Fix,
    double? ExpectedMs
)
{
    // What tsb calibrate aims at by default.
    private const double UsualHashMs = 250;

    public static LiveVerdict Of(Observations seen, UnitCosts costs, LoginModel model, Thresholds thresholds)
    {
        List<string> evidence = [];
        var rtt = seen.RoundTripMs;
        double Server(Step? step) => step is null ? 0 : Math.Max(0, step.MedianMs - (step.Requests * rtt));
        Step? Find(string name) => seen.Login.Concat(seen.Probes).FirstOrDefault(step => step.Name == name);

        var total = seen.Login.Sum(step => step.MedianMs);
        var server = seen.Login.Sum(Server);
        var signatures =
            model.Operations.Sum(step => step.Signatures) + (seen.IssuesRefreshToken && model.Server == OpenIddictProfile.Instance ? 1 : 0);
        var localMs =
            (costs.Signer?.Sign!.Ms ?? 0)
            * (
                model.Server == KeycloakProfile.Instance && costs.Signer?.Spec.Type == KeyTypes.Rsa
                    ? KeycloakProfile.Instance.Speed.RsaFactor
                    : 1
            );
        var oneMs = OneSignature(Find(Step.SessionWithCode), Find(Step.SessionWithIdToken), localMs, costs, evidence);

        // Keycloak answers the password with the response itself, so that request also holds an authorize and its tokens.
        var insideMs =
            Find(Hop.Callback) is null && Find(Hop.Consent) is null
                ? Server(Find(Step.SessionWithCode)) + (oneMs * (seen.Flow ?? "").Split(' ').Count(part => part != "code"))
                : 0;
        var password = PasswordCheck(Server(Find(Hop.Password)), insideMs, costs, model, evidence);

        // An estimate cannot exceed the time that the server was seen to take.
        var signing = seen.Login.Count == 0 ? signatures * oneMs : Math.Min(signatures * oneMs, server - password);
        var elsewhere = Math.Max(0, server - password - signing);
        evidence.Add($"A login has {Format.Count(signatures, "signature")}, so signing is {Format.Time(signing)}.");
        if (seen.Login.Count == 0)
        {
            evidence.Add(
                "No login was timed, so only the published keys were judged. "
                    + "Add --client-id, --redirect-uri, --user and --user-password-env."
            );
        }
        else if (seen.Login.Where(step => step.Name != Hop.Password).MaxBy(Server) is { } slowest)
        {
            evidence.Add(
                $"That leaves {Format.Time(elsewhere)}. "
                    + $"The slowest step with no password check is {slowest.Name}, at {Format.Time(slowest.MedianMs)}."
            );
        }

        (Cause Cause, double Ms, double Limit)[] parts =
        [
            (Cause.Signing, signing, thresholds.SigningMs),
            (Cause.PasswordCheck, password, thresholds.PasswordCheckMs),
            (Cause.Elsewhere, elsewhere, thresholds.ElsewhereMs),
        ];
        var cause = parts.Where(part => part.Ms > part.Limit).OrderByDescending(part => part.Ms).FirstOrDefault().Cause;
        var (fix, savedMs) = cause switch
        {
            Cause.Signing => FixSigning(signing, oneMs, localMs, costs),
            Cause.PasswordCheck => (
                $"Lower the hash's cost to what tsb calibrate finds on the server; {Format.Time(UsualHashMs)} is assumed here. "
                    + "If it is already that low, the user lookup is slow: give a stored hash beside the URL to tell.",
                Math.Max(0, password - UsualHashMs)
            ),
            Cause.Elsewhere => (
                "This is not the key or the password hash. Look at the store's queries (clients, grants, sessions), "
                    + $"calls to other services and CPU throttling{(model.ChecksPassword ? "" : ", and at the client secret's hash")}.",
                elsewhere
            ),
            _ => ((string?)null, 0.0),
        };
        return new(
            cause,
            total,
            total - server,
            signing,
            password,
            elsewhere,
            thresholds,
            evidence,
            fix,
            fix is null || seen.Login.Count == 0 ? null : total - savedMs
        );
    }

    private static double OneSignature(Step? withCode, Step? withIdToken, double localMs, UnitCosts costs, List<string> evidence)
    {
        var local = costs.Signer is { } signer
            ? $"{signer.Spec} takes {Format.Time(localMs)} by a timing on this machine"
            : "The key could not be timed";
        if (withCode is null || withIdToken is null)
        {
            evidence.Add($"No probe isolated a signature, so it is an estimate: {local}.");
            return localMs;
        }

        var ms = Math.Max(0, withIdToken.MedianMs - withCode.MedianMs);
        evidence.Add(
            $"With a session, authorize takes {Format.Time(withCode.MedianMs)}, "
                + $"and {Format.Time(withIdToken.MedianMs)} with an id_token: one costs {Format.Time(ms)}. {local}."
        );
        return ms;
    }

    private static double PasswordCheck(double postMs, double authorizeInsideMs, UnitCosts costs, LoginModel model, List<string> evidence)
    {
        if (postMs == 0)
            return 0;

        var ms = Math.Max(0, postMs - authorizeInsideMs);
        evidence.Add(
            "Checking the password, with the user lookup, "
                + $"takes {Format.Time(ms)}{(authorizeInsideMs > 0 ? ": its request, less the authorize inside it" : "")}."
        );
        if (costs.Typical is not { } hash)
            return ms;

        // A server three times slower than this machine is possible. More than that is not the hash.
        var hashMs =
            hash.Verify.Ms * (model.Server == KeycloakProfile.Instance ? KeycloakProfile.Instance.Speed.Factor(hash.Setting) ?? 3 : 1);
        var isMostlyLookup = ms > (3 * hashMs) + 20;
        evidence.Add(
            $"The stored hash that you gave accounts for about {Format.Time(hashMs)} of "
                + $"that{(isMostlyLookup ? ", so the rest is the lookup, and counts as elsewhere" : "")}."
        );
        return isMostlyLookup ? hashMs : ms;
    }

    private static (string? Fix, double SavedMs) FixSigning(double signingMs, double oneMs, double localMs, UnitCosts costs) =>
        costs.Signer is { Spec: { Type: KeyTypes.Rsa, Bits: > KeySpec.MinimumRsaBits }, Sign: { } sign } && oneMs <= 4 * localMs
            ? (
                "Rotate to RSA-2048, or RSA-3072 for 128-bit strength: tsb certs new --key rsa-2048 --out keys",
                signingMs * (1 - (costs.UsualRsaMs / sign.Ms))
            )
            : (
                "A token costs far more than its key explains. "
                    + "Look for a key that is loaded for every token, a remote signer, or a slow write of each token to the store.",
                signingMs * Math.Max(0, 1 - (localMs / oneMs))
            );
}

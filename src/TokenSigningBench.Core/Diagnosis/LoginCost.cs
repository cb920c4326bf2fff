using TokenSigningBench.Core.Costs;
using TokenSigningBench.Core.Passwords;
using TokenSigningBench.Core.Runs;
using TokenSigningBench.Core.Servers;
using TokenSigningBench.Core.Signing;
using TokenSigningBench.Core.Text;
using TokenSigningBench.Core.Timing;

namespace TokenSigningBench.Core.Diagnosis;

/// <param name="KeycloakMs">The estimate for Keycloak, where it is the server and its factor is known.</param>
public sealed record LoginPart(string Name, string Endpoint, string Work, double Ms, TimingSource Source, double? KeycloakMs)
{
    public const string PasswordCheck = "password-check",
        Signing = "signing",
        Decryption = "decryption";
}

/// <summary>The cryptography of one login, by part.</summary>
public sealed record LoginCost(LoginModel Model, IReadOnlyList<LoginPart> Parts)
{
    public double HashingMs => Parts.Where(part => part.Name == LoginPart.PasswordCheck).Sum(part => part.Ms);

    /// <summary>Every private-key operation.</summary>
    public double SigningMs => Parts.Where(part => part.Name != LoginPart.PasswordCheck).Sum(part => part.Ms);

    public double TotalMs => Parts.Sum(part => part.Ms);

    /// <summary>The best estimate for the user's kind of server, on a machine like this one.</summary>
    public double ServerMs => Parts.Sum(part => part.KeycloakMs ?? part.Ms);

    public static LoginCost Of(LoginModel model, UnitCosts costs)
    {
        var isKeycloak = model.Server == KeycloakProfile.Instance;
        List<LoginPart> parts = [];
        if (model.ChecksPassword && costs.Typical is { Verify: var verify } hash)
        {
            var factor = isKeycloak ? KeycloakProfile.Instance.Speed.Factor(hash.Setting) : null;
            parts.Add(
                new(LoginPart.PasswordCheck, "login form", hash.Scheme.Describe(hash.Setting), verify.Ms, verify.Source, verify.Ms * factor)
            );
        }

        void Add(string name, string endpoint, int count, KeySpec key, UnitCost each, string note = "")
        {
            if (count > 0)
            {
                parts.Add(
                    new(
                        name,
                        endpoint,
                        $"{count} × {key}{note}",
                        count * each.Ms,
                        each.Source,
                        isKeycloak && key.Type == KeyTypes.Rsa ? count * each.Ms * KeycloakProfile.Instance.Speed.RsaFactor : null
                    )
                );
            }
        }

        foreach (var step in costs.Signer is null ? [] : model.Operations)
        {
            Add(LoginPart.Signing, step.Endpoint, step.Signatures, costs.Signer!.Spec, costs.Signer.Sign!);
            if (costs.Decrypter is { } decrypter)
            {
                Add(LoginPart.Decryption, step.Endpoint, step.Decryptions, decrypter.Spec, decrypter.Sign!);
            }
            else
            {
                Add(
                    LoginPart.Decryption,
                    step.Endpoint,
                    step.Decryptions,
                    KeySpec.Rsa(KeySpec.MinimumRsaBits),
                    new(costs.UsualRsaMs, TimingSource.StandIn),
                    " (assumed)"
                );
            }
        }

        return new(model, parts);
    }
}

/// <summary>The user's own figure for a login, split into what cryptography explains (for Keycloak, by its factors) and the rest.</summary>
/// <param name="ReloadMs">What loading the key from a PFX for each signature would add.</param>
public sealed record ObservedSplit(
    double ObservedMs,
    double HashingMs,
    double SigningMs,
    double UnexplainedMs,
    double? ReloadMs,
    string Verdict
)
{
    public static ObservedSplit Of(double observedMs, LoginCost login, UnitCosts costs)
    {
        var reloadMs =
            login.Model.Server == KeycloakProfile.Instance ? null : costs.ReloadMs * login.Model.Operations.Sum(step => step.Signatures);
        var hashingMs = login.Parts.Where(part => part.Name == LoginPart.PasswordCheck).Sum(part => part.KeycloakMs ?? part.Ms);
        return new(
            observedMs,
            hashingMs,
            login.ServerMs - hashingMs,
            Math.Max(0, observedMs - login.ServerMs),
            reloadMs,
            Judge(observedMs, login, costs)
        );
    }

    private static string Judge(double observedMs, LoginCost login, UnitCosts costs)
    {
        var share = login.ServerMs / observedMs;
        if (share > 1.1)
        {
            return $"The cryptography alone would take {Format.Time(login.ServerMs)} here, more than you observed. "
                + "Your server is faster, or these are not the key and hash that it uses.";
        }
        if (share >= 0.5)
            return $"Cryptography explains {Format.Percent(Math.Min(share, 1))} of it, mostly {(login.HashingMs > login.SigningMs ? "the password hash" : "signing")}.";

        const string Elsewhere =
            "the database queries of a login (user, client and grant stores), "
            + "calls to other services, a key that is loaded for every request, and CPU throttling";
        var missing =
            login.Model.ChecksPassword && costs.Typical is null ? "a stored password hash"
            : costs.Signer is null ? "the signing certificate or a token"
            : null;
        if (
            login.Model.Server == KeycloakProfile.Instance
            && login.Parts.Any(part => part is { Name: LoginPart.PasswordCheck, KeycloakMs: null })
            && 3 * share >= 0.5
        )
        {
            return $"Cryptography explains {Format.Percent(share)} of it at native speed. "
                + "Keycloak's speed with this hash is unknown, and could explain most of it. Measure the server itself: tsb diagnose URL";
        }
        return missing is null
            ? $"{(share < 0.25 ? "This" : "Most of this")} is not cryptography, which explains only {Format.Percent(share)} of it. "
                + $"Look next at {Elsewhere}."
            : $"What you gave explains only {Format.Percent(share)} of it. Add {missing}. "
                + $"If that is small too, this is not cryptography: look at {Elsewhere}.";
    }
}

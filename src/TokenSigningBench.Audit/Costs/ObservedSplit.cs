using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Audit.Costs;

/// <summary>
/// The user's own figure for a login, split into what cryptography explains on their kind of server, and the rest.
/// </summary>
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
    private const string Elsewhere =
        "the database queries of a login (user, client and grant stores), "
        + "calls to other services, a key that is loaded for every request, and CPU throttling";

    public static ObservedSplit Of(double observedMs, RequestCost login, UnitCosts costs)
    {
        var reloadMs = login.Model.Server.IsDotNet ? costs.ReloadMs * login.Model.Signatures : null;
        var hashingMs = login
            .Of(PartName.PasswordCheck)
            .Concat(login.Of(PartName.ClientSecret))
            .Sum(part => part.ServerMs);
        var unexplainedMs = Math.Max(0, observedMs - login.ServerMs);
        return new(
            observedMs,
            hashingMs,
            login.ServerMs - hashingMs,
            unexplainedMs,
            reloadMs,
            Judge(observedMs, login, costs)
        );
    }

    private static string Largest(RequestCost login) =>
        login.Of(PartName.ClientSecret).Sum(part => part.Ms) > Math.Max(login.HashingMs, login.SigningMs)
            ? "the client secret's hash"
        : login.HashingMs > login.SigningMs ? "the password hash"
        : "signing";

    private static string Judge(double observedMs, RequestCost login, UnitCosts costs)
    {
        var share = login.ServerMs / observedMs;
        var percent = Format.Percent(Math.Min(share, 1));
        if (share >= 0.5 && login.Of(PartName.PasswordCheck).Any(part => part.Each.IsGuess))
        {
            return $"{login.Model.Server.ShortName}'s speed with this hash is unknown, and could explain most of it. "
                + "Measure the server itself: tsb diagnose URL";
        }

        if (share > 1.1)
        {
            return $"The cryptography alone would take {Format.Time(login.ServerMs)} here, more than you observed. "
                + "Your server is faster, or these are not the key and hash that it uses.";
        }

        if (share >= 0.5)
            return $"Cryptography explains {percent} of it, mostly {Largest(login)}.";

        var lacksHash = login.Model.ChecksPassword && costs.Typical is null;
        if (lacksHash || costs.Signer is null)
        {
            var missing = lacksHash ? "a stored password hash" : "the signing certificate or a token";
            return $"What you gave explains only {percent} of it. Add {missing}. "
                + $"If that is small too, this is not cryptography: look at {Elsewhere}.";
        }

        return $"{(share < 0.25 ? "This" : "Most of this")} is not cryptography, which explains only {percent} of it. "
            + $"Look next at {Elsewhere}.";
    }
}

using TokenSigningBench.Core.Costs;
using TokenSigningBench.Core.Inputs;
using TokenSigningBench.Core.Load;
using TokenSigningBench.Core.Passwords;
using TokenSigningBench.Core.Servers;
using TokenSigningBench.Core.Signing;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Sizing;

/// <summary>The time of one hash, signature or decryption, and where it came from.</summary>
public sealed record SizedCost(string What, double Ms, string Source);

/// <summary>Adds the unit costs up into the CPU time of each kind of request.</summary>
/// <param name="Sign">Null where a remote signer does the signing.</param>
/// <param name="Secret">Null where clients are public, or their secrets are not hashed slowly.</param>
public sealed record CostModel(LoginModel Login, SizedCost Hash, SizedCost? Sign, SizedCost Decrypt, SizedCost? Secret)
{
    /// <summary>The user's own figure for what a login costs besides cryptography.</summary>
    public double? LoginOverheadMs { get; init; }

    /// <summary>A native timing as Keycloak's Java would have it, where the factor is known.</summary>
    public static SizedCost ForServer(ServerProfile server, SizedCost native, HashSetting? hash, KeySpec? key) =>
        server != KeycloakProfile.Instance ? native
        : (
            hash is not null ? KeycloakProfile.Instance.Speed.Factor(hash)
            : key?.Type == KeyTypes.Rsa ? KeycloakProfile.Instance.Speed.RsaFactor
            : null
        )
            is { } factor
            ? native with
            {
                Ms = native.Ms * factor,
                Source = $"{native.Source}, × {Format.Trimmed(factor)} for Keycloak (our own study; an estimate)",
            }
        : native with { Source = $"{native.Source}; Keycloak's Java will be slower, by an unknown factor" };

    public static IReadOnlyList<KeyOperations> Operations(LoginModel login, string kind) =>
        kind switch
        {
            Scenarios.Login => login.Operations,
            Scenarios.Refresh or Scenarios.ClientCredentials => (login with { Flow = kind }).Operations,

            // OpenIddict decrypts the access token that it is shown.
            _ => [new(kind, 0, login.Server == OpenIddictProfile.Instance ? 1 : 0)],
        };

    public Demand Demand(string kind, double perSecond)
    {
        var operations = Operations(Login, kind);
        var signatures = operations.Sum(step => step.Signatures);
        static CostPart? Part(string name, int count, SizedCost? unit) =>
            unit is null || count == 0 ? null : new(name, count * unit.Ms, $"{count} × {unit.What}: {unit.Source}");

        CostPart?[] parts =
        [
            Part(CostPart.Hash, kind == Scenarios.Login ? 1 : 0, Hash),
            Part(CostPart.Signing, signatures, Sign),
            Part(CostPart.Decryption, operations.Sum(step => step.Decryptions), Decrypt),
            Part(CostPart.Secret, operations.Any(step => step.Endpoint is KeyOperations.Token or Scenarios.Introspect) ? 1 : 0, Secret),
            kind == Scenarios.Login && LoginOverheadMs is { } ms
                ? new(CostPart.Overhead, ms, "supplied")
                : new CostPart(CostPart.Overhead, Login.Server.Overheads.Ms(kind), Login.Server.Overheads.Source),
        ];
        return new(kind, perSecond, signatures, [.. parts.OfType<CostPart>()]);
    }
}

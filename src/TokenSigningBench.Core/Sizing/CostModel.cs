using TokenSigningBench.Core.Diagnosis;
using TokenSigningBench.Core.Inputs;
using TokenSigningBench.Core.Keys;
using TokenSigningBench.Core.Load;
using TokenSigningBench.Core.Passwords;

namespace TokenSigningBench.Core.Sizing;

/// <summary>The time of one hash, signature or decryption, and where it came from.</summary>
public sealed record UnitCost(string What, double Ms, string Source);

/// <summary>Adds the unit costs up into the CPU time of each kind of request.</summary>
/// <param name="Sign">Null where a remote signer does the signing.</param>
/// <param name="Secret">Null where clients are public, or their secrets are not hashed slowly.</param>
public sealed record CostModel(LoginModel Login, UnitCost Hash, UnitCost? Sign, UnitCost Decrypt, UnitCost? Secret)
{
    /// <summary>The user's own figure for what a login costs besides cryptography.</summary>
    public double? LoginOverheadMs { get; init; }

    /// <summary>A native timing as Keycloak's Java would have it, where the factor is known.</summary>
    public static UnitCost ForServer(ServerKind server, UnitCost native, HashSetting? hash, KeySpec? key) =>
        server != ServerKind.Keycloak ? native
        : (
            hash is not null ? KeycloakCosts.HashFactor(hash.Scheme)
            : key?.Type == KeyTypes.Rsa ? KeycloakCosts.RsaFactor
            : null
        )
            is { } factor
            ? native with
            {
                Ms = native.Ms * factor,
                Source = $"{native.Source}, × {Reports.Format.Trimmed(factor)} for Keycloak (published; an estimate)",
            }
        : native with { Source = $"{native.Source}; Keycloak's Java will be slower, by an unknown factor" };

    public static IReadOnlyList<KeyOperations> Operations(LoginModel login, string kind) =>
        kind switch
        {
            Scenarios.Login => login.Operations,
            Scenarios.Refresh or Scenarios.ClientCredentials => (login with { Flow = kind }).Operations,

            // OpenIddict decrypts the access token that it is shown.
            _ => [new(kind, 0, login.Server == ServerKind.Openiddict ? 1 : 0)],
        };

    public Demand Demand(string kind, double perSecond)
    {
        var operations = Operations(Login, kind);
        var signatures = operations.Sum(step => step.Signatures);
        static CostPart? Part(string name, int count, UnitCost? unit) =>
            unit is null || count == 0 ? null : new(name, count * unit.Ms, $"{count} × {unit.What}: {unit.Source}");

        CostPart?[] parts =
        [
            Part(CostPart.Hash, kind == Scenarios.Login ? 1 : 0, Hash),
            Part(CostPart.Signing, signatures, Sign),
            Part(CostPart.Decryption, operations.Sum(step => step.Decryptions), Decrypt),
            Part(CostPart.Secret, operations.Any(step => step.Endpoint is LoginModel.Token or Scenarios.Introspect) ? 1 : 0, Secret),
            kind == Scenarios.Login && LoginOverheadMs is { } ms
                ? new(CostPart.Overhead, ms, "supplied")
                : Overheads.Of(Login.Server, kind),
        ];
        return new(kind, perSecond, signatures, [.. parts.OfType<CostPart>()]);
    }
}

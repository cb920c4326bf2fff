using TokenSigningBench.Core.Inputs;
using TokenSigningBench.Core.Load;

namespace TokenSigningBench.Core.Sizing;

/// <summary>
/// A request's CPU time besides its cryptography, for when the user has measured none. It is another server's, and is labelled
/// so.
/// </summary>
public static class Overheads
{
    public static CostPart Of(ServerKind server, string kind) =>
        server == ServerKind.Keycloak
            ? new(CostPart.Overhead, Keycloak(kind), "published: Keycloak 26.7.3 on AMD Zen 3, December 2026")
            : new(CostPart.Overhead, Reference(kind), "our lab: tsb serve on PostgreSQL and AMD Zen 3 (docs/sizing.md)");

    // Its CPU time per request with one hash iteration, less 1 ms for each RSA-2048 signature.
    private static double Keycloak(string kind) =>
        kind switch
        {
            Scenarios.Login => 7.6,
            Scenarios.Refresh => 2.3,
            Scenarios.ClientCredentials => 1.4,
            Scenarios.Introspect => 0.8,
            _ => 0.6,
        };

    // results/reference/lab.json: the one-iteration scenario, less its private-key operations.
    private static double Reference(string kind) =>
        kind switch
        {
            Scenarios.Login => 7.1,
            Scenarios.Refresh => 6.3,
            Scenarios.ClientCredentials => 3.1,
            Scenarios.Introspect => 2.9,
            _ => 2.9,
        };
}

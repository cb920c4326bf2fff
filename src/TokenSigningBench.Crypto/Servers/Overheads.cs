using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Crypto.Servers;

/// <summary>
/// A request's CPU time besides its cryptography, for when the user has measured none. It is another server's.
/// </summary>
public sealed record Overheads(
    string Source,
    double LoginMs,
    double RefreshMs,
    double ClientCredentialsMs,
    double IntrospectMs,
    double UserInfoMs
)
{
    /// <summary>
    /// Those of tests/apps/OpenIddictApp. tools/lab/overhead.js writes them here and to
    /// results/reference/overhead.json.
    /// </summary>
    public static Overheads Reference { get; } =
        new(
            "an ordinary OpenIddict, Identity and EF Core application on PostgreSQL (docs/accuracy.md)",
            LoginMs: 19,
            RefreshMs: 8.7,
            ClientCredentialsMs: 3.6,
            IntrospectMs: 2.1,
            UserInfoMs: 3
        );

    /// <summary>
    /// What checking a P-256 token costs beyond an RSA one. By default, that of results/reference/all.
    /// </summary>
    public double EcCheckMs { get; init; } = 0.054;

    /// <param name="key">Userinfo and introspection check a token that it signed.</param>
    public double Ms(string scenario, KeySpec? key) =>
        Ms(scenario)
        + (key?.Type == KeyTypes.Ec && scenario is Scenarios.UserInfo or Scenarios.Introspect ? EcCheckMs : 0);

    public double Ms(string scenario) =>
        scenario switch
        {
            Scenarios.Login => LoginMs,
            Scenarios.Refresh => RefreshMs,
            Scenarios.ClientCredentials => ClientCredentialsMs,
            Scenarios.Introspect => IntrospectMs,
            _ => UserInfoMs,
        };
}

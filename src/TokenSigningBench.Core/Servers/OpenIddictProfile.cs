using System.Text.Json;
using TokenSigningBench.Core.Passwords;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Servers;

/// <summary>OpenIddict 7, with RSA keys for both signing and encryption. A test counts its operations on a real server.</summary>
public sealed class OpenIddictProfile() : ServerProfile("OpenIddict", "/.well-known/jwks")
{
    private static readonly string[] OwnClaims = ["oi_tkn_id", "oi_au_id", "oi_prst"];

    public static OpenIddictProfile Instance { get; } = new();

    public override HashSetting? ClientSecretHash => ServerDefaults.ClientSecret;
    public override IReadOnlyList<string> Namespaces => ["OpenIddict.Server"];
    public override string StoreCachingAdvice =>
        "OpenIddict's tables grow with every login: prune them with PruneAsync on its token and authorization managers, or with UseQuartz().";
    public override string KeyOnceAdvice => "Give it to AddSigningCertificate or AddSigningKey, outside any handler or scoped service.";
    public override string FewerSignaturesAdvice =>
        "Add a symmetric key with AddSigningKey, and OpenIddict signs its codes and access tokens with that, which only suits APIs that introspect or share the key.";

    /// <summary>It also signs its codes and refresh tokens, and decrypts each code or token that comes back.</summary>
    public override IReadOnlyList<KeyOperations> Operations(string flow, bool issuesRefreshToken)
    {
        var parts = flow.Split(' ');
        return flow switch
        {
            Scenarios.Refresh => [new(KeyOperations.Token, 3, Decryptions: 1)],
            Flows.Password => [new(KeyOperations.Token, issuesRefreshToken ? 3 : 2)],
            Scenarios.Introspect or Scenarios.UserInfo => [new(flow, 0, Decryptions: 1)],
            _ when parts.Contains(Flows.Code) =>
            [
                new(KeyOperations.Authorize, parts.Length),
                new(KeyOperations.Token, issuesRefreshToken ? 3 : 2, Decryptions: 1),
            ],
            _ => base.Operations(flow, issuesRefreshToken),
        };
    }

    public override string? Recognise(JsonElement claims) =>
        OwnClaims.Any(name => claims.Text(name) is not null) ? "a token has OpenIddict's claims" : null;

    public override string? KeySnippet(KeyForm form, string algorithm) =>
        $"services.AddOpenIddict().AddServer(server => server.Add{form}({(form == KeyForm.SigningCredentials ? "credentials" : "certificate")}));";

    /// <summary>
    /// It sorts its keys when it starts: symmetric ones, then certificates by their expiry, then bare keys. So a new certificate
    /// would sign at once, and a new ECDSA key never. A PostConfigure that is registered after its own has the last word.
    /// </summary>
    public override KeyRotation Rotation(NextKey next)
    {
        const string Add = "services.AddOpenIddict().AddServer(server => server.AddSigningCredentials(credentials));";
        static string Placed(string placing) =>
            $$"""
                {{Add}}
                services.PostConfigure<OpenIddictServerOptions>(options =>
                {
                    var keys = options.SigningCredentials;
                    keys.Remove(credentials);
                    {{placing}}
                });
                """;

        return new(
            Announce: new(
                "Keep the lines that load the old key. Below them, add the lines that load the new one, and:",
                Placed("keys.Add(credentials); // Last: published, and not used.")
            ),
            Switch: new(
                "Keep the old key's lines, which now only publish it. Replace phase 1's calls with:",
                Placed("keys.Insert(keys.Count(other => other.Key is SymmetricSecurityKey), credentials); // It signs.")
            ),
            Retire: new("Delete the old key's lines. Leave the encryption key as it is. This stays:", Add),
            "We run this code on OpenIddict 7."
        )
        {
            Usings = ["OpenIddict.Server"],
        };
    }
}

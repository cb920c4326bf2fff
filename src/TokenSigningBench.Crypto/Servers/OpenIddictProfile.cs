using System.Text.Json;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Passwords;

namespace TokenSigningBench.Crypto.Servers;

/// <summary>
/// OpenIddict 7, with RSA keys for both signing and encryption. A test counts its operations on a real server.
/// </summary>
public sealed class OpenIddictProfile() : ServerProfile("OpenIddict", "/.well-known/jwks")
{
    // The two lists of keys in OpenIddictServerOptions.
    private const string Signing = "SigningCredentials";
    private const string Encryption = "EncryptionCredentials";

    private const string RotationSource = "We run this code on OpenIddict 7.";

    private static readonly string[] OwnClaims = ["oi_tkn_id", "oi_au_id", "oi_prst"];

    public static OpenIddictProfile Instance { get; } = new();

    public override HashSetting? ClientSecretHash => ServerDefaults.ClientSecret;
    public override IReadOnlyList<string> Namespaces => ["OpenIddict.Server"];
    public override string StoreCachingAdvice =>
        "OpenIddict's tables grow with every login: "
        + "prune them with PruneAsync on its token and authorization managers, or with UseQuartz().";
    public override string KeyOnceAdvice =>
        "Give it to AddSigningCertificate or AddSigningKey, outside any handler or scoped service.";
    public override string FewerSignaturesAdvice =>
        "Add a symmetric key with AddSigningKey, and OpenIddict signs its codes and access tokens with that, "
        + "which only suits APIs that introspect or share the key.";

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
        "services.AddOpenIddict().AddServer(server => "
        + $"server.Add{form}({(form == KeyForm.SigningCredentials ? "credentials" : "certificate")}));";

    public override KeyRotation Rotation(NextKey next) =>
        new(
            Announce: new(
                "Keep the lines that load the old key. Below them, add the lines that load the new one, and:",
                AddLast(Signing, "Last: published, and not used.")
            ),
            Switch: new(
                "Keep the old key's lines, which now only publish it. Replace phase 1's calls with:",
                AddFirst(Signing, "It signs.")
            ),
            Retire: new(
                "Delete the old signing key's lines. "
                    + "The encryption certificate expires too: to change it, give it to --from. This stays:",
                Add(Signing)
            ),
            RotationSource
        )
        {
            Usings = ["OpenIddict.Server"],
        };

    /// <summary>It decrypts with any of its keys, and encrypts with the first.</summary>
    public override KeyRotation EncryptionRotation =>
        new(
            Announce: new(
                "Give the new certificate to every API that has the old one, with a second AddEncryptionCertificate "
                    + "in its AddValidation. On every node of the server, keep the lines that load the old key. "
                    + "Below them, add the lines that load the new one, and:",
                AddLast(Encryption, "Last: it decrypts, and does not encrypt.")
            ),
            Switch: new(
                "Wait until phase 1 is live on every node and API, as one without the new key cannot open the new "
                    + "tokens. Keep the old key's lines, which now only decrypt. Replace phase 1's calls with:",
                AddFirst(Encryption, "It encrypts.")
            ),
            Retire: new(
                "Delete the old encryption key's lines, on the server and in the APIs. This stays:",
                Add(Encryption)
            ),
            $"{RotationSource} The step for a separate API is not run."
        )
        {
            Usings = ["OpenIddict.Server"],
        };

    private static string Add(string list) =>
        $"services.AddOpenIddict().AddServer(server => server.Add{list}(credentials));";

    private static string AddLast(string list, string comment) => Placed(list, $"keys.Add(credentials); // {comment}");

    private static string AddFirst(string list, string comment) =>
        Placed(list, $"keys.Insert(keys.Count(other => other.Key is SymmetricSecurityKey), credentials); // {comment}");

    /// <summary>
    /// It sorts its keys when it starts: symmetric ones, then certificates by their expiry, then bare keys. So a new
    /// certificate would be used at once, and a new ECDSA key never. A PostConfigure that is registered after its own
    /// has the last word.
    /// </summary>
    private static string Placed(string list, string placing) =>
        $$"""
            {{Add(list)}}
            services.PostConfigure<OpenIddictServerOptions>(options =>
            {
                var keys = options.{{list}};
                keys.Remove(credentials);
                {{placing}}
            });
            """;
}

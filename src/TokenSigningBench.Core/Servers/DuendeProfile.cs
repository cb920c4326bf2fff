using System.Security.Cryptography.X509Certificates;
using System.Text.Json;
using TokenSigningBench.Core.Signing;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Servers;

/// <summary>Duende IdentityServer 8, from its source: we have not run it.</summary>
public sealed class DuendeProfile() : ServerProfile("Duende", "/.well-known/openid-configuration/jwks")
{
    public static DuendeProfile Instance { get; } = new();

    public override string DisplayName => "Duende IdentityServer";
    public override bool TakesEncryptionKey => false;
    public override bool LetsClientMixFlows => false;
    public override bool WantsAssertionForTokenEndpoint => true;
    public override IReadOnlyList<string> Namespaces => ["Duende.IdentityServer", "IdentityServer4"];
    public override string StoreCachingAdvice =>
        "IdentityServer asks for the client and its scopes several times in one login: cache them with "
        + "AddInMemoryCaching().AddClientStoreCache<YourStore>(), or AddConfigurationStoreCache() for its EF Core stores.";
    public override string KeyOnceAdvice => "Give it to AddSigningCredential, or keep it in a singleton ISigningCredentialStore.";
    public override string FewerSignaturesAdvice => "A client with AccessTokenType.Reference needs only its id_token signed.";

    /// <summary>Its password grant returns no id_token.</summary>
    public override IReadOnlyList<KeyOperations> Operations(string flow, bool issuesRefreshToken) =>
        flow == Flows.Password ? [new(KeyOperations.Token, 1)] : base.Operations(flow, issuesRefreshToken);

    /// <summary>It appends the algorithm to a certificate's thumbprint (BuilderExtensions/Crypto.cs). An ECDSA key is given bare.</summary>
    public override string KeyId(X509Certificate2 certificate, KeySpec key, string algorithm) =>
        key.Type == KeyTypes.Rsa ? certificate.Thumbprint + algorithm : certificate.Thumbprint;

    /// <summary>
    /// IdentityServer 3 and 4 count as it, since they sign as often. Entra ID and Okta write <c>idp</c> too, beside <c>tid</c> or
    /// <c>ver</c>. A token with no user has no <c>idp</c>, but may have the audience that IdentityServer makes from its issuer.
    /// </summary>
    public override string? Recognise(JsonElement claims)
    {
        if (claims.Text("idp") is not null && claims.Text("tid") is null && claims.Text("ver") is null)
            return "a token has the idp claim";
        var ownAudience = $"{claims.Text("iss")?.TrimEnd('/')}/resources";
        return claims.Member("aud").Items().Any(audience => audience.Text() == ownAudience)
            ? "a token's audience is its issuer's /resources"
            : null;
    }

    public override string? KeySnippet(KeyForm form, string algorithm) =>
        $"""
            services.AddIdentityServer(options => options.KeyManagement.Enabled = false)
                .AddSigningCredential({(form == KeyForm.SigningCertificate ? $"certificate, \"{algorithm}\"" : "credentials")});
            """;
}

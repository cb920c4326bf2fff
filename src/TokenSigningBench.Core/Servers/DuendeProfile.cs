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

    /// <summary>It appends the algorithm to a certificate's thumbprint (BuilderExtensions/Crypto.cs). An ECDSA key is given bare.</summary>
    public override string KeyId(X509Certificate2 certificate, KeySpec key, string algorithm) =>
        key.Type == KeyTypes.Rsa ? certificate.Thumbprint + algorithm : certificate.Thumbprint;

    /// <summary>Entra ID and Okta write <c>idp</c> too, beside <c>tid</c> or <c>ver</c>.</summary>
    public override string? Recognise(JsonElement claims) =>
        claims.Text("idp") is not null && claims.Text("tid") is null && claims.Text("ver") is null ? "a token has the idp claim" : null;

    public override string? KeySnippet(KeyForm form, string algorithm) =>
        $"""
            services.AddIdentityServer(options => options.KeyManagement.Enabled = false)
                .AddSigningCredential({(form == KeyForm.SigningCertificate ? $"certificate, \"{algorithm}\"" : "credentials")});
            """;
}

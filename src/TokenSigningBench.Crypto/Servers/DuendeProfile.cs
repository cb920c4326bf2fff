using System.Security.Cryptography.X509Certificates;
using System.Text.Json;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Crypto.Servers;

/// <summary>Duende IdentityServer 8, from its source: we have not run it.</summary>
public sealed class DuendeProfile() : IdentityServerProfile("Duende", "Duende.IdentityServer")
{
    public static DuendeProfile Instance { get; } = new();

    public override string DisplayName => "Duende IdentityServer";
    public override string NameFromClues => "Duende IdentityServer or IdentityServer4";

    /// <summary>
    /// A static key signs in place of the managed ones, which stay published only while management is on (its docs,
    /// "Key Management").
    /// </summary>
    protected override string RetireInstruction =>
        "Delete the old key's lines. If Duende manages your keys, "
        + "set KeyManagement.Enabled to false now and not before, as that drops them at once. This stays:";
    protected override string RotationSource =>
        "We run this code on IdentityServer4 3.0, which has the same calls. We have not run Duende.";

    /// <summary>
    /// It appends the algorithm to a certificate's thumbprint (BuilderExtensions/Crypto.cs). An ECDSA key is given
    /// bare.
    /// </summary>
    public override string KeyId(X509Certificate2 certificate, KeySpec key, string algorithm) =>
        key.Type == KeyTypes.Rsa ? certificate.Thumbprint + algorithm : certificate.Thumbprint;

    /// <summary>
    /// IdentityServer 3 and 4 count as it, since they sign as often. Entra ID and Okta write <c>idp</c> too, beside
    /// <c>tid</c> or <c>ver</c>. A token with no user has no <c>idp</c>, but may have the audience that IdentityServer
    /// makes from its issuer.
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

    protected override string CertificateArguments(string algorithm) => $"certificate, \"{algorithm}\"";
}

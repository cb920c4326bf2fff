using System.Security.Cryptography;
using System.Text;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Audit.Inputs.TextFiles;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Client;

/// <summary>OpenID Connect Core, section 3.1.3.7. IdentityModel's validator cannot verify EdDSA.</summary>
internal sealed class IdTokenValidator(string issuer, LoginSettings login, IReadOnlyList<FoundKey> keys)
{
    private static readonly TimeSpan ClockSkew = TimeSpan.FromMinutes(5);

    public void Validate(string idToken, string? nonce, string step, CancellationToken cancellation)
    {
        MeasurementException Fault(string what) => new($"Step {step}: the id_token {what}");

        var read = InputReader.Read(InputSource.FromText("the id_token", idToken), new(), cancellation);
        if (read.Tokens is not [var token])
            throw Fault($"cannot be checked. {read.Summarise().Error}");
        if (!keys.Any(token.IsSignedBy) && !IsSignedBySecret(token))
            throw Fault("does not verify under any key of the JWKS. Nodes that each make their own key do this.");

        var payload = idToken.Split('.') is [_, var encoded, _] ? Base64Text.Decode(encoded) : null;
        var claims = JsonMembers.ParseOrNothing(Encoding.UTF8.GetString(payload ?? []));
        if (claims.Text("iss") != issuer)
            throw Fault("has another issuer than discovery names.");
        if (!claims.Member("aud").Items().Any(audience => audience.Text() == login.ClientId))
            throw Fault("is not for this client.");
        if (claims.Text("nonce") != nonce)
            throw Fault("does not carry the request's nonce.");

        var expiry = claims.Member("exp");
        var expires =
            expiry.ValueKind == System.Text.Json.JsonValueKind.Number && expiry.TryGetDouble(out var seconds)
                ? seconds
                : 0;
        if (expires < (DateTimeOffset.UtcNow - ClockSkew).ToUnixTimeSeconds())
            throw Fault("has expired. Check both machines' clocks.");
    }

    private bool IsSignedBySecret(FoundToken token)
    {
        if (token.Key.Type != KeyTypes.Symmetric || login.ClientSecret is null)
            return false;
        var secret = Encoding.UTF8.GetBytes(login.ClientSecret);
        var expected = CryptographicOperations.HmacData(
            new($"SHA{token.Key.Bits}"),
            secret,
            Encoding.ASCII.GetBytes(token.SignedPart)
        );
        return expected.SequenceEqual(token.Signature);
    }
}

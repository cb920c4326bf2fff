using System.Buffers.Text;
using System.Globalization;
using System.IdentityModel.Tokens.Jwt;
using System.Text;
using Microsoft.IdentityModel.JsonWebTokens;
using Microsoft.IdentityModel.Tokens;

namespace TokenSigningBench.Crypto.Signing;

/// <summary>The id_token that every signing case signs.</summary>
public static class IdToken
{
    /// <summary>
    /// The claims of a code-flow id_token from Duende IdentityServer 8 (DefaultTokenService, DefaultClaimsService),
    /// with values of the usual lengths. The times are fixed, so that every case on every machine signs the same bytes.
    /// </summary>
    public const string Payload =
        """{"iss":"https://login.example.com","nbf":1767225600,"iat":1767225600,"exp":1767225900,"aud":"web-portal","amr":["pwd"]"""
        + ""","nonce":"639028224000000000.YmVuY2htYXJrLW5vbmNlLTAwMDAtMDAwMC0wMDAwLTAwMDAwMDAwMDAwMA","at_hash":"x7vk7f6BvQj0jQHYFIk4ag","""
        + """
            "sid":"6B1E0D5A3C9F48D2A7E4B8C01F2D9E36","sub":"4f9c2b7e-1d3a-4e86-9b50-7a6c8d2e0f14","auth_time":1767225598,"idp":"local"}
            """;

    /// <summary>
    /// The payload with as many roles as make it exactly this long. Roles and groups are what make real tokens large.
    /// </summary>
    public static string PayloadOfSize(int bytes)
    {
        var text = new StringBuilder(Payload[..^1]).Append(",\"role\":[");
        for (var role = 1; text.Length + 32 < bytes; role++)
            text.Append(CultureInfo.InvariantCulture, $"\"department-{role}\",");
        return text.Append('"').Append('x', bytes - text.Length - 3).Append("\"]}").ToString();
    }

    /// <summary>
    /// Returns a function that makes the common mistake: it loads the key, signs one token and drops the key.
    /// </summary>
    public static Func<string> ReloadingSigner(SigningAlgorithm algorithm, Func<SigningKey> load)
    {
        var handler = new JwtSecurityTokenHandler();
        var claims = JwtPayload.Deserialize(Payload);
        return () =>
        {
            using var key = load();
            return handler.WriteToken(new JwtSecurityToken(new JwtHeader(algorithm.Credentials(key)), claims));
        };
    }

    /// <summary>
    /// Returns a function that serialises, encodes and signs the payload through <see cref="JwtSecurityTokenHandler"/>.
    /// </summary>
    public static Func<string> Signer(SigningCredentials credentials, string payload = Payload)
    {
        var handler = new JwtSecurityTokenHandler();
        var claims = JwtPayload.Deserialize(payload);
        return () => handler.WriteToken(new JwtSecurityToken(new JwtHeader(credentials), claims));
    }

    /// <summary>
    /// Returns a function that checks a token's signature and algorithm as a client does. Its times are past, so they
    /// are not checked.
    /// </summary>
    public static Func<string, bool> Verifier(SigningCredentials credentials)
    {
        var handler = new JsonWebTokenHandler();
        var parameters = new TokenValidationParameters
        {
            IssuerSigningKey = credentials.Key,
            ValidAlgorithms = [credentials.Algorithm],
            ValidIssuer = "https://login.example.com",
            ValidAudience = "web-portal",
            LifetimeValidator = (notBefore, expires, _, _) => notBefore < expires,
        };

        // With the key at hand there is nothing to wait for, and the task is complete when it is returned.
        return token => handler.ValidateTokenAsync(token, parameters).GetAwaiter().GetResult().IsValid;
    }

    /// <exception cref="MeasurementException">
    /// The token does not carry exactly the payload under a valid signature.
    /// </exception>
    public static void Check(string token, SigningCredentials credentials, string payload = Payload)
    {
        if (
            token.Split('.') is not [_, var encoded, _]
            || encoded != Base64Url.EncodeToString(Encoding.UTF8.GetBytes(payload))
        )
        {
            throw new MeasurementException($"The {credentials.Algorithm} token does not carry the expected payload.");
        }
        if (!Verifier(credentials)(token))
            throw new MeasurementException($"The {credentials.Algorithm} token's signature does not verify.");
    }
}

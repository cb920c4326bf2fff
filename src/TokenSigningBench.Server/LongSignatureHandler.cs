using Microsoft.IdentityModel.JsonWebTokens;
using Microsoft.IdentityModel.Tokens;

namespace TokenSigningBench.Server;

/// <summary>
/// IdentityModel 8.23's <see cref="JsonWebTokenHandler"/> allows an RS256, RS384, PS256 or PS384 signature 512 bytes.
/// With a key above 4096 bits it returns the token with an empty signature and no error.
/// This adds the signature, so that such a key's cost can be shown.
/// </summary>
internal sealed class LongSignatureHandler : JsonWebTokenHandler
{
    public override string CreateToken(SecurityTokenDescriptor tokenDescriptor)
    {
        var encryption = tokenDescriptor.EncryptingCredentials;
        tokenDescriptor.EncryptingCredentials = null;
        var token = base.CreateToken(tokenDescriptor);
        if (token.EndsWith('.'))
            token += JwtTokenUtilities.CreateEncodedSignature(token[..^1], tokenDescriptor.SigningCredentials);
        if (encryption is null)
            return token;

        var header = new Dictionary<string, object>(
            tokenDescriptor.AdditionalHeaderClaims ?? new Dictionary<string, object>()
        )
        {
            [JwtHeaderParameterNames.Typ] = tokenDescriptor.TokenType ?? "JWT",
        };
        return EncryptToken(token, encryption, header);
    }
}

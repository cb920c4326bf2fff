using System.IdentityModel.Tokens.Jwt;
using System.Security.Cryptography;
using System.Text;
using IdentityServer4.Configuration;
using IdentityServer4.Services;
using Microsoft.AspNetCore.Authentication;
using Microsoft.IdentityModel.Tokens;

namespace IdentityServerApp.Faults;

/// <summary>Awaits a key management service for each token's signature.</summary>
#pragma warning disable CS0618 // IdentityServer4's constructor takes the obsolete ISystemClock.
internal sealed class KmsTokenCreationService(
    HttpClient kms,
    ISystemClock clock,
    IKeyMaterialService keys,
    IdentityServerOptions options,
    ILogger<DefaultTokenCreationService> logger
) : DefaultTokenCreationService(clock, keys, options, logger)
#pragma warning restore CS0618
{
    public const string Fault = "kms-tokens";

    public static void Add(WebApplicationBuilder builder)
    {
        using var key = KeyCache.Load(RemoteParties.VaultKeyBits);
        var service = RemoteParties.Instance.Web;
        builder.Services.UseSigningKey(new RsaSecurityKey(key.ExportParameters(false)));
        builder.Services.AddHttpClient<ITokenCreationService, KmsTokenCreationService>(http =>
            http.BaseAddress = service
        );
    }

    protected override async Task<string> CreateJwtAsync(JwtSecurityToken jwt)
    {
        using var cost = Planted.Time(Fault);
        var unsigned = $"{jwt.EncodedHeader}.{jwt.EncodedPayload}";
        using var response = await kms.PostAsJsonAsync(
            "keys/tokens/sign",
            new Digest(SHA256.HashData(Encoding.ASCII.GetBytes(unsigned)))
        );
        var signature = await response.EnsureSuccessStatusCode().Content.ReadFromJsonAsync<Signature>();
        return $"{unsigned}.{Base64UrlEncoder.Encode(signature?.Value)}";
    }
}

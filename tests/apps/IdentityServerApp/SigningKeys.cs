using IdentityServer4.Stores;
using Microsoft.Extensions.DependencyInjection.Extensions;
using Microsoft.IdentityModel.Tokens;

namespace IdentityServerApp;

internal static class SigningKeys
{
    public const string KeyId = "tokens";

    /// <summary>Makes this the only key that signs and that is published.</summary>
    public static void UseSigningKey(this IServiceCollection services, RsaSecurityKey key)
    {
        key.KeyId = KeyId;
        services.RemoveAll<ISigningCredentialStore>().RemoveAll<IValidationKeysStore>();
        services
            .AddIdentityServerBuilder()
            .AddSigningCredential(new SigningCredentials(key, SecurityAlgorithms.RsaSha256));
    }
}

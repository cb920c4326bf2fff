using IdentityServer4.Models;
using IdentityServer4.Stores;
using Microsoft.EntityFrameworkCore;

namespace IdentityServerApp;

internal class ClientStore(AccountsDbContext db) : IClientStore
{
    protected AccountsDbContext Db => db;

    public virtual async Task<Client?> FindClientByIdAsync(string clientId)
    {
        var registered = await db.Clients.AsNoTracking().SingleOrDefaultAsync(client => client.Id == clientId);
        if (registered is null)
            return null;

        return new Client
        {
            ClientId = registered.Id,
            ClientSecrets = { new Secret(registered.SecretHash) { Type = registered.SecretType } },
            RedirectUris = registered.RedirectUris.Split(' '),
            AllowedGrantTypes = GrantTypes.CodeAndClientCredentials,
            AllowedScopes = { "openid", "profile", "api" },
            AllowOfflineAccess = true,
            RequirePkce = true,
            RequireConsent = false,
        };
    }
}

using Microsoft.AspNetCore.Identity;
using Microsoft.EntityFrameworkCore;
using OpenIddict.Abstractions;
using static OpenIddict.Abstractions.OpenIddictConstants;

namespace OpenIddictApp;

/// <summary>Fills a new database with the users and clients of a realm file.</summary>
internal static class Seed
{
    public static async Task RunAsync(IServiceProvider services, Realm realm)
    {
        await using var scope = services.CreateAsyncScope();
        var database = scope.ServiceProvider.GetRequiredService<ApplicationDbContext>().Database;
        if (!await database.EnsureCreatedAsync())
            return;

        var users = scope.ServiceProvider.GetRequiredService<UserManager<ApplicationUser>>();
        foreach (var account in realm.Users)
        {
            // Hashed here, as seeded passwords need not meet the rules for new ones.
            var user = new ApplicationUser { UserName = account.Username, DisplayName = account.Username };
            user.PasswordHash = users.PasswordHasher.HashPassword(user, account.Credentials[0].Value);
            var created = await users.CreateAsync(user);
            if (!created.Succeeded)
                throw new InvalidDataException($"{account.Username}: {created}");
        }

        var applications = scope.ServiceProvider.GetRequiredService<IOpenIddictApplicationManager>();
        foreach (var client in realm.Clients)
            await applications.CreateAsync(Describe(client));

        foreach (var rows in services.GetServices<SampleRows>())
            await database.ExecuteSqlRawAsync(rows.Sql);
    }

    private static OpenIddictApplicationDescriptor Describe(RealmClient client)
    {
        var application = new OpenIddictApplicationDescriptor
        {
            ClientId = client.ClientId,
            ClientSecret = client.Secret,
            Permissions =
            {
                Permissions.Endpoints.Authorization,
                Permissions.Endpoints.Token,
                Permissions.Endpoints.Introspection,
                Permissions.GrantTypes.AuthorizationCode,
                Permissions.GrantTypes.RefreshToken,
                Permissions.GrantTypes.ClientCredentials,
                Permissions.ResponseTypes.Code,
            },
        };
        application.RedirectUris.UnionWith(client.RedirectUris);
        return application;
    }
}

/// <summary>An INSERT that runs once the users exist.</summary>
internal sealed record SampleRows(string Sql);

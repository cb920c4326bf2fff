using System.Text.Json;
using Microsoft.AspNetCore.Identity;
using OpenIddict.Abstractions;
using static OpenIddict.Abstractions.OpenIddictConstants;

namespace OpenIddictApp;

/// <summary>Fills a new database with the users and clients of a realm file.</summary>
internal static class Seed
{
    public static async Task RunAsync(IServiceProvider services, string path)
    {
        await using var scope = services.CreateAsyncScope();
        if (!await scope.ServiceProvider.GetRequiredService<ApplicationDbContext>().Database.EnsureCreatedAsync())
            return;

        var realm =
            JsonSerializer.Deserialize<Realm>(await File.ReadAllTextAsync(path), JsonSerializerOptions.Web)
            ?? throw new InvalidDataException($"{path} holds no realm.");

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
    }

    private static OpenIddictApplicationDescriptor Describe(Client client)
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

    private sealed record Realm(User[] Users, Client[] Clients);

    private sealed record User(string Username, Credential[] Credentials);

    private sealed record Credential(string Value);

    private sealed record Client(string ClientId, string Secret, Uri[] RedirectUris);
}

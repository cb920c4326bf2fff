using IdentityServer4;
using IdentityServer4.Models;

namespace IdentityServerApp;

/// <summary>Fills a new database with the users and clients of a realm file.</summary>
internal static class Seed
{
    public static async Task RunAsync(IServiceProvider services, Realm realm)
    {
        await using var scope = services.CreateAsyncScope();
        var db = scope.ServiceProvider.GetRequiredService<AccountsDbContext>();
        if (!await db.Database.EnsureCreatedAsync())
            return;

        var passwords = services.GetRequiredService<PasswordService>();
        foreach (var user in realm.Users)
            db.Add(new Account($"{Guid.NewGuid()}", user.Username, passwords.Hash(user.Credentials[0].Value)));

        var secrets =
            services.GetService<SecretScheme>()
            ?? new(IdentityServerConstants.SecretTypes.SharedSecret, secret => secret.Sha256());
        foreach (var client in realm.Clients)
        {
            var redirectUris = string.Join<Uri>(' ', client.RedirectUris);
            db.Add(new RegisteredClient(client.ClientId, secrets.Type, secrets.Hash(client.Secret), redirectUris));
        }
        await db.SaveChangesAsync();

        foreach (var sample in services.GetServices<SampleData>())
            await sample(scope.ServiceProvider);
    }
}

/// <summary>Adds rows once the users and clients exist.</summary>
internal delegate Task SampleData(IServiceProvider services);

internal sealed record SecretScheme(string Type, Func<string, string> Hash);

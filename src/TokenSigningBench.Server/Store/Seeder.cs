using System.Text.Json;
using OpenIddict.EntityFrameworkCore.Models;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Timing;
using static OpenIddict.Abstractions.OpenIddictConstants;

namespace TokenSigningBench.Server.Store;

/// <summary>Fills an empty database with users and clients.</summary>
internal sealed class Seeder(Database database, ServerOptions options, SecretHasher hasher, Action<string> progress)
{
    private const int RowsPerSave = 2000;

    public async Task RunAsync(CancellationToken cancellation)
    {
        var (users, clients) = options.Population.RealmPath is { } path
            ? await Task.Run(() => RealmAccounts.Read(path, cancellation), cancellation).WaitAsync(cancellation)
            : Generated(options.Population);
        users = options.Ldap is null ? users : [];
        var usable = users
            .Where(user =>
                user.Password is not null
                || (user.Stored is { Salt.Length: > 0 } stored && HashTimer.Here.IsServable(stored.Setting))
            )
            .ToList();
        if (usable.Count < users.Count)
        {
            progress(
                $"Left out {Format.Count(users.Count - usable.Count, "user")} "
                    + "with no password hash that can be checked here."
            );
        }
        if (usable.Count + clients.Count == 0)
        {
            throw new InputException(
                $"{options.Population.RealmPath} has no user with a password and no client. "
                    + "Export the realm with kc.sh export --users realm_file."
            );
        }
        if (usable.Count + clients.Count > RowsPerSave)
            progress($"Adding {Format.Count(usable.Count, "user")} and {Format.Count(clients.Count, "client")}");

        await using var db = database.Open();
        await using var transaction = await db.Database.BeginTransactionAsync(cancellation);
        foreach (var chunk in usable.Chunk(RowsPerSave))
        {
            var hashes = new Queue<string>(
                hasher.HashAll(options.Hash, [.. chunk.Select(user => user.Password).OfType<string>()], cancellation)
            );
            await SaveAsync(
                db,
                chunk.Select(user => new User(
                    user.Name,
                    user.Password is null ? SecretHasher.Encode(user.Stored!) : hashes.Dequeue()
                )),
                cancellation
            );
        }

        foreach (var chunk in clients.Chunk(RowsPerSave))
        {
            var hashes = new Queue<string>(
                hasher.HashAll(
                    options.ClientSecretHash,
                    [.. chunk.Select(client => client.Secret).OfType<string>()],
                    cancellation
                )
            );
            await SaveAsync(
                db,
                chunk.Select(client => Application(client, client.Secret is null ? null : hashes.Dequeue())),
                cancellation
            );
        }

        await transaction.CommitAsync(cancellation);
    }

    private static RealmAccounts Generated(Population population) =>
        new(
            [
                .. Enumerable
                    .Range(1, population.Users)
                    .Select(number => $"user{number}")
                    .Prepend(Population.DemoUser)
                    .Select(name => new RealmUser(name, population.Password, null)),
            ],
            [
                new(Population.DemoClient, null, [RealmClient.LoopbackRedirect], Implicit: true),
                .. Enumerable
                    .Range(1, population.Clients)
                    .Select(number => $"client{number}")
                    .Prepend(Population.DemoApi)
                    .Select(id => new RealmClient(
                        id,
                        population.ClientSecret,
                        [RealmClient.LoopbackRedirect],
                        Implicit: true,
                        ServiceAccount: true
                    )),
            ]
        );

    private static OpenIddictEntityFrameworkCoreApplication Application(RealmClient client, string? secretHash)
    {
        string[] permissions =
        [
            Permissions.Endpoints.Authorization,
            Permissions.Endpoints.Token,
            Permissions.Endpoints.Introspection,
            Permissions.GrantTypes.RefreshToken,
            .. client.Code
                ? [Permissions.GrantTypes.AuthorizationCode, Permissions.ResponseTypes.Code]
                : Array.Empty<string>(),
            .. client.ServiceAccount ? [Permissions.GrantTypes.ClientCredentials] : Array.Empty<string>(),
            .. !client.Implicit
                ? Array.Empty<string>()
                :
                [
                    Permissions.GrantTypes.Implicit,
                    Permissions.ResponseTypes.IdToken,
                    Permissions.ResponseTypes.IdTokenToken,
                    Permissions.ResponseTypes.Token,
                    Permissions.ResponseTypes.CodeIdToken,
                    Permissions.ResponseTypes.CodeToken,
                    Permissions.ResponseTypes.CodeIdTokenToken,
                ],
        ];
        return new()
        {
            ClientId = client.Id,
            ClientSecret = secretHash,
            ClientType = secretHash is null ? ClientTypes.Public : ClientTypes.Confidential,
            ConsentType = ConsentTypes.Implicit,
            Permissions = JsonSerializer.Serialize(permissions),
            RedirectUris = JsonSerializer.Serialize(client.RedirectUris),
        };
    }

    private static async Task SaveAsync(ServerDb db, IEnumerable<object> rows, CancellationToken cancellation)
    {
        db.AddRange(rows);
        await db.SaveChangesAsync(cancellation);
        db.ChangeTracker.Clear();
    }
}

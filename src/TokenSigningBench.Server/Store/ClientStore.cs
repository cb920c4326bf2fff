using Microsoft.Extensions.Caching.Memory;
using Microsoft.Extensions.Options;
using OpenIddict.EntityFrameworkCore;
using Application = OpenIddict.EntityFrameworkCore.Models.OpenIddictEntityFrameworkCoreApplication;

namespace TokenSigningBench.Server.Store;

/// <summary>
/// Keeps clients in memory, as three of a login's four requests look theirs up and the server never changes one.
/// </summary>
internal sealed class ClientStore(
    IMemoryCache cache,
    IOpenIddictEntityFrameworkCoreContext context,
    IOptionsMonitor<OpenIddictEntityFrameworkCoreOptions> options,
    Sql sql
) : OpenIddictEntityFrameworkCoreApplicationStore(cache, context, options)
{
    private const string ById = """SELECT * FROM "OpenIddictApplications" WHERE "Id" = @key""";
    private const string ByClientId = """SELECT * FROM "OpenIddictApplications" WHERE "ClientId" = @key""";

    // How long an edit made in the database may go unseen.
    private static readonly TimeSpan Lifetime = TimeSpan.FromMinutes(15);

    private readonly Dictionary<(string, string), Application> _inThisRequest = [];

    public override ValueTask<Application?> FindByIdAsync(string identifier, CancellationToken cancellationToken) =>
        FindAsync(ById, identifier, cancellationToken);

    public override ValueTask<Application?> FindByClientIdAsync(
        string identifier,
        CancellationToken cancellationToken
    ) => FindAsync(ByClientId, identifier, cancellationToken);

    // Unknown clients are not remembered, so made-up names cannot fill the memory.
    private async ValueTask<Application?> FindAsync(string query, string key, CancellationToken cancellation)
    {
        if (_inThisRequest.TryGetValue((query, key), out var client))
            return client;

        if (sql.IsDelayed || !Cache.TryGetValue((query, key), out client))
        {
            if ((client = await sql.FindAsync<Application>(query, key, cancellation)) is null)
                return null;
            Cache.Set((ById, client.Id), client, Lifetime);
            Cache.Set((ByClientId, client.ClientId), client, Lifetime);
        }

        return _inThisRequest[(query, key)] = client!;
    }
}

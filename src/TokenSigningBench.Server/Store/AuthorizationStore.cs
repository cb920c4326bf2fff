using Microsoft.Extensions.Caching.Memory;
using Microsoft.Extensions.Options;
using OpenIddict.EntityFrameworkCore;
using Authorization = OpenIddict.EntityFrameworkCore.Models.OpenIddictEntityFrameworkCoreAuthorization;

namespace TokenSigningBench.Server.Store;

/// <summary>
/// OpenIddict's authorization store, with plain SQL for what a request needs. It lives for one request.
/// </summary>
internal sealed class AuthorizationStore(
    IMemoryCache cache,
    IOpenIddictEntityFrameworkCoreContext context,
    IOptionsMonitor<OpenIddictEntityFrameworkCoreOptions> options,
    Sql sql
) : OpenIddictEntityFrameworkCoreAuthorizationStore(cache, context, options)
{
    private const string ById = """SELECT * FROM "OpenIddictAuthorizations" WHERE "Id" = @key""";

    private const string Insert = """
        INSERT INTO "OpenIddictAuthorizations" ("Id", "ApplicationId", "ConcurrencyToken", "CreationDate", "Properties", "Scopes", "Status", "Subject", "Type")
        VALUES (@Id, @ApplicationId, @ConcurrencyToken, @CreationDate, @Properties, @Scopes, @Status, @Subject, @Type)
        """;

    private Row? _last;

    public override ValueTask<Authorization> InstantiateAsync(CancellationToken cancellationToken) =>
        new(new Row { Id = Guid.CreateVersion7().ToString() });

    public override async ValueTask CreateAsync(Authorization authorization, CancellationToken cancellationToken) =>
        await sql.ExecuteAsync(Insert, _last = (Row)authorization, cancellationToken);

    public override async ValueTask<Authorization?> FindByIdAsync(
        string identifier,
        CancellationToken cancellationToken
    ) => _last?.Id == identifier ? _last : _last = await sql.FindAsync<Row>(ById, identifier, cancellationToken);

    public override ValueTask<string?> GetApplicationIdAsync(
        Authorization authorization,
        CancellationToken cancellationToken
    ) =>
        authorization is Row row
            ? new(row.ApplicationId)
            : base.GetApplicationIdAsync(authorization, cancellationToken);

    public override ValueTask SetApplicationIdAsync(
        Authorization authorization,
        string? identifier,
        CancellationToken cancellationToken
    )
    {
        ((Row)authorization).ApplicationId = identifier;
        return default;
    }

    /// <summary>Adds the column that EF Core hides behind a navigation property.</summary>
    private sealed class Row : Authorization
    {
        public string? ApplicationId { get; set; }
    }
}

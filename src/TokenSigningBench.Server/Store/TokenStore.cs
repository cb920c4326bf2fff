using Microsoft.Extensions.Caching.Memory;
using Microsoft.Extensions.Options;
using OpenIddict.Abstractions;
using OpenIddict.EntityFrameworkCore;
using Token = OpenIddict.EntityFrameworkCore.Models.OpenIddictEntityFrameworkCoreToken;

namespace TokenSigningBench.Server.Store;

/// <summary>OpenIddict's token store, with plain SQL for what a request needs. It lives for one request.</summary>
internal sealed class TokenStore(
    IMemoryCache cache,
    IOpenIddictEntityFrameworkCoreContext context,
    IOptionsMonitor<OpenIddictEntityFrameworkCoreOptions> options,
    Sql sql
) : OpenIddictEntityFrameworkCoreTokenStore(cache, context, options)
{
    private const string ById = """SELECT * FROM "OpenIddictTokens" WHERE "Id" = @key""";
    private const string ByReference = """SELECT * FROM "OpenIddictTokens" WHERE "ReferenceId" = @key""";

    private const string Insert = """
        INSERT INTO "OpenIddictTokens" ("Id", "ApplicationId", "AuthorizationId", "ConcurrencyToken", "CreationDate", "ExpirationDate",
            "Payload", "Properties", "RedemptionDate", "ReferenceId", "Status", "Subject", "Type")
        VALUES (@Id, @ApplicationId, @AuthorizationId, @ConcurrencyToken, @CreationDate, @ExpirationDate,
            @Payload, @Properties, @RedemptionDate, @ReferenceId, @Status, @Subject, @Type)
        """;

    // The concurrency token is what lets only one of two racing requests redeem a code.
    private const string Update = """
        UPDATE "OpenIddictTokens"
        SET "ConcurrencyToken" = @NextConcurrencyToken, "ExpirationDate" = @ExpirationDate, "Payload" = @Payload, "Properties" = @Properties,
            "RedemptionDate" = @RedemptionDate, "ReferenceId" = @ReferenceId, "Status" = @Status
        WHERE "Id" = @Id AND "ConcurrencyToken" = @ConcurrencyToken
        """;

    private Row? _last;

    public override ValueTask<Token> InstantiateAsync(CancellationToken cancellationToken) =>
        new(new Row { Id = Guid.CreateVersion7().ToString() });

    public override async ValueTask CreateAsync(Token token, CancellationToken cancellationToken) =>
        await sql.ExecuteAsync(Insert, _last = (Row)token, cancellationToken);

    public override async ValueTask<Token?> FindByIdAsync(string identifier, CancellationToken cancellationToken) =>
        _last?.Id == identifier ? _last : _last = await sql.FindAsync<Row>(ById, identifier, cancellationToken);

    // Before each update OpenIddict looks for another token with the same reference, which the table's unique index
    // also forbids.
    public override async ValueTask<Token?> FindByReferenceIdAsync(
        string identifier,
        CancellationToken cancellationToken
    ) =>
        _last?.ReferenceId == identifier
            ? _last
            : _last = await sql.FindAsync<Row>(ByReference, identifier, cancellationToken);

    public override async ValueTask UpdateAsync(Token token, CancellationToken cancellationToken)
    {
        if (token is not Row row)
        {
            await base.UpdateAsync(token, cancellationToken);
            return;
        }

        row.NextConcurrencyToken = Guid.NewGuid().ToString();
        if (await sql.ExecuteAsync(Update, row, cancellationToken) == 0)
            throw new OpenIddictExceptions.ConcurrencyException("Another request changed the token.");
        row.ConcurrencyToken = row.NextConcurrencyToken;
    }

    public override ValueTask<string?> GetApplicationIdAsync(Token token, CancellationToken cancellationToken) =>
        token is Row row ? new(row.ApplicationId) : base.GetApplicationIdAsync(token, cancellationToken);

    public override ValueTask<string?> GetAuthorizationIdAsync(Token token, CancellationToken cancellationToken) =>
        token is Row row ? new(row.AuthorizationId) : base.GetAuthorizationIdAsync(token, cancellationToken);

    public override ValueTask SetApplicationIdAsync(
        Token token,
        string? identifier,
        CancellationToken cancellationToken
    )
    {
        ((Row)token).ApplicationId = identifier;
        return default;
    }

    public override ValueTask SetAuthorizationIdAsync(
        Token token,
        string? identifier,
        CancellationToken cancellationToken
    )
    {
        ((Row)token).AuthorizationId = identifier;
        return default;
    }

    /// <summary>Adds the columns that EF Core hides behind navigation properties.</summary>
    private sealed class Row : Token
    {
        public string? ApplicationId { get; set; }

        public string? AuthorizationId { get; set; }

        public string? NextConcurrencyToken { get; set; }
    }
}

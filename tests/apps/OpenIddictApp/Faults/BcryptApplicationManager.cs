using Microsoft.Extensions.Options;
using OpenIddict.Abstractions;
using OpenIddict.Core;
using Application = OpenIddict.EntityFrameworkCore.Models.OpenIddictEntityFrameworkCoreApplication;

namespace OpenIddictApp.Faults;

/// <summary>Stores client secrets as if they were passwords.</summary>
internal sealed class BcryptApplicationManager(
    IOpenIddictApplicationCache<Application> cache,
    ILogger<OpenIddictApplicationManager<Application>> logger,
    IOptionsMonitor<OpenIddictCoreOptions> options,
    IOpenIddictApplicationStore<Application> store
) : OpenIddictApplicationManager<Application>(cache, logger, options, store)
{
    public const string Fault = "bcrypt-secret";

    public static void Add(WebApplicationBuilder builder) =>
        builder.Services.AddOpenIddict().AddCore().ReplaceApplicationManager<Application, BcryptApplicationManager>();

    protected override ValueTask<string> ObfuscateClientSecretAsync(
        string secret,
        CancellationToken cancellationToken = default
    ) => new(BCrypt.Net.BCrypt.HashPassword(secret, workFactor: 11));

    protected override ValueTask<bool> ValidateClientSecretAsync(
        string secret,
        string comparand,
        CancellationToken cancellationToken = default
    )
    {
        using var cost = Planted.Time(Fault);
        return new(BCrypt.Net.BCrypt.Verify(secret, comparand));
    }
}

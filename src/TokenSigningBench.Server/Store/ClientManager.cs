using Microsoft.Extensions.Logging;
using Microsoft.Extensions.Options;
using OpenIddict.Abstractions;
using OpenIddict.Core;
using TokenSigningBench.Server.Metering;
using Application = OpenIddict.EntityFrameworkCore.Models.OpenIddictEntityFrameworkCoreApplication;

namespace TokenSigningBench.Server.Store;

/// <summary>Checks client secrets with our hasher, so that their cost can be set and is timed.</summary>
internal sealed class ClientManager(
    IOpenIddictApplicationCache<Application> cache,
    ILogger<OpenIddictApplicationManager<Application>> logger,
    IOptionsMonitor<OpenIddictCoreOptions> options,
    IOpenIddictApplicationStore<Application> store,
    SecretHasher hasher
) : OpenIddictApplicationManager<Application>(cache, logger, options, store)
{
    public override async ValueTask<bool> ValidateClientSecretAsync(
        Application application,
        string secret,
        CancellationToken cancellationToken = default
    ) =>
        await Store.GetClientSecretAsync(application, cancellationToken) is { } stored
        && await hasher.VerifyAsync(stored, secret, Part.Secret, cancellationToken);
}

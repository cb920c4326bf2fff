using Microsoft.AspNetCore.Authentication.Cookies;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.DataProtection;
using Microsoft.AspNetCore.DataProtection.KeyManagement;
using Microsoft.AspNetCore.Hosting;
using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Hosting;
using Microsoft.Extensions.Logging;
using OpenIddict.EntityFrameworkCore.Models;
using TokenSigningBench.Crypto.Signing;
using TokenSigningBench.Pbkdf2;
using TokenSigningBench.Server.Endpoints;
using TokenSigningBench.Server.Metering;
using TokenSigningBench.Server.Store;
using static OpenIddict.Abstractions.OpenIddictConstants;

namespace TokenSigningBench.Server;

/// <summary>A real OpenID Connect server, on which a slow login can be reproduced and a fix tried.</summary>
public sealed class ReferenceServer : IAsyncDisposable
{
    private readonly Database _database;

    // A load test overloads this server on purpose, and measures the wait that follows.
    private readonly Pbkdf2Pool _pool = new(new() { MaxWait = Timeout.InfiniteTimeSpan });
    private ServerKeys? _keys;
    private WebApplication? _app;

    private ReferenceServer(Database database) => _database = database;

    public Uri Address => new(_app!.Urls.First());

    public string Signing => $"{_keys!.Signing.Algorithm} with {_keys.Spec}";

    public static async Task<ReferenceServer> StartAsync(
        ServerOptions options,
        Action<string> progress,
        CancellationToken cancellation
    )
    {
        var server = new ReferenceServer(new Database(options.Database, options.DatabasePassword));
        try
        {
            await server.StartCoreAsync(options, progress, cancellation);
            return server;
        }
        catch
        {
            await server.DisposeAsync();
            throw;
        }
    }

    public async ValueTask DisposeAsync()
    {
        if (_app is not null)
        {
            await _app.StopAsync();
            await _app.DisposeAsync();
        }

        _pool.Dispose();
        _keys?.Dispose();
        _database.Dispose();
    }

    private async Task StartCoreAsync(ServerOptions options, Action<string> progress, CancellationToken cancellation)
    {
        var hasher = new SecretHasher(options.Hasher, _pool);
        var hasAccounts = await _database.PrepareAsync(cancellation);
        _keys = new ServerKeys(options, _database);
        if (hasAccounts)
            progress("The database already has accounts, so they and their hashes are kept as they are");
        else
            await new Seeder(_database, options, hasher, progress).RunAsync(cancellation);

        // The accounts may be from an earlier start, with other options.
        var hasDemoSecrets =
            _database.Secret("has-demo-secrets", () => [options.Population.UsesDemoSecrets ? (byte)1 : (byte)0]) is [1];
        if (hasDemoSecrets && !System.Net.IPAddress.IsLoopback(options.Listen.Address))
        {
            throw new InputException(
                "This database has the published demo passwords, so it is served only on loopback. Use a new one."
            );
        }

        // An empty builder reads no appsettings.json and no ASPNETCORE_ variable, which could bind it elsewhere.
        var builder = WebApplication.CreateEmptyBuilder(new());
        builder.WebHost.UseKestrelCore().ConfigureKestrel(kestrel => kestrel.Listen(options.Listen));
        builder
            .Logging.AddSimpleConsole()
            .AddConsole(console => console.LogToStandardErrorThreshold = LogLevel.Trace)
            .SetMinimumLevel(LogLevel.Error)
            .AddFilter("Microsoft.Extensions.Hosting", LogLevel.None);
        AddServices(
            builder.Services.AddSingleton(options).AddSingleton(hasher).AddSingleton<IHostLifetime, CallersLifetime>(),
            options
        );

        _app = builder.Build();
        _app.Use(RequestCosts.Middleware());
        _app.Use(MalformedRequests.RefuseAsync);

        // Makes the cookie key now. Two nodes that each made one at their first request could not read each other's
        // cookies.
        _app.Services.GetDataProtector(nameof(ReferenceServer)).Protect([]);
        _app.UseAuthentication();
        _app.MapAuthorize();
        _app.MapLogin();
        _app.MapTokens();
        try
        {
            await _app.StartAsync(cancellation);
        }
        catch (Exception error) when (error is IOException or System.Net.Sockets.SocketException)
        {
            throw new InputException(
                $"Cannot listen on {options.Listen}: {error.GetBaseException().Message}. "
                    + "Choose another --port; 0 takes any free one.",
                error
            );
        }
    }

    private void AddServices(IServiceCollection services, ServerOptions options)
    {
        services.AddRouting().AddAntiforgery();
        services.AddDataProtection().SetApplicationName(nameof(TokenSigningBench));
        services.Configure<KeyManagementOptions>(keys => keys.XmlRepository = new KeyRingRepository(_database));
        services.AddAuthentication(CookieAuthenticationDefaults.AuthenticationScheme).AddCookie();
        services
            .AddDbContextPool<ServerDb>(db => _database.Configure(db))
            .AddSingleton(new Sql(_database, options.StoreDelay));
        if (options.Ldap is { } directory)
            services.AddSingleton<IUserDirectory>(_ => new LdapUsers(directory));
        else
            services.AddSingleton<IUserDirectory, DatabaseUsers>();

        var openIddict = services.AddOpenIddict();
        openIddict.AddCore(core =>
        {
            core.UseEntityFrameworkCore().UseDbContext<ServerDb>();
            core.ReplaceApplicationManager<OpenIddictEntityFrameworkCoreApplication, ClientManager>()
                .ReplaceApplicationStore<OpenIddictEntityFrameworkCoreApplication, ClientStore>()
                .ReplaceAuthorizationStore<OpenIddictEntityFrameworkCoreAuthorization, AuthorizationStore>()
                .ReplaceTokenStore<OpenIddictEntityFrameworkCoreToken, TokenStore>();

            // Our stores remember what a request has read, for less than OpenIddict's caches cost to fill.
            core.DisableEntityCaching();
        });
        openIddict.AddServer(server =>
        {
            server
                .SetAuthorizationEndpointUris("connect/authorize")
                .SetTokenEndpointUris("connect/token")
                .SetUserInfoEndpointUris("connect/userinfo")
                .SetIntrospectionEndpointUris("connect/introspect");
            server
                .AllowAuthorizationCodeFlow()
                .AllowImplicitFlow()
                .AllowHybridFlow()
                .AllowRefreshTokenFlow()
                .AllowClientCredentialsFlow();
            server.RegisterScopes(Scopes.Profile, Scopes.Email).IgnoreScopePermissions();
            server.AddSigningCredentials(_keys!.Signing).AddEncryptionCredentials(_keys.Encryption);
            if (_keys.Spec.Bits > KeySpec.LargestUsualRsaBits)
            {
                server.Configure(settings =>
                    settings.JsonWebTokenHandler = new LongSignatureHandler { SetDefaultTimesOnTokenCreation = false }
                );
            }
            if (options.OfflineTokens)
                server.UseReferenceRefreshTokens().SetRefreshTokenLifetime(TimeSpan.FromDays(365));
            if (options.Encryption == TokenEncryption.None)
                server.DisableAccessTokenEncryption();

            server
                .UseAspNetCore()
                .EnableAuthorizationEndpointPassthrough()
                .EnableTokenEndpointPassthrough()
                .EnableUserInfoEndpointPassthrough()
                .DisableTransportSecurityRequirement();
        });
    }

    /// <summary>Leaves Ctrl+C to whoever started the server.</summary>
    private sealed class CallersLifetime : IHostLifetime
    {
        public Task WaitForStartAsync(CancellationToken cancellationToken) => Task.CompletedTask;

        public Task StopAsync(CancellationToken cancellationToken) => Task.CompletedTask;
    }
}

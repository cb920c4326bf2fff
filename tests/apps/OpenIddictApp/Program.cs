using System.Net;
using System.Security.Cryptography.X509Certificates;
using Microsoft.AspNetCore.Identity;
using Microsoft.EntityFrameworkCore;
using OpenIddict.Abstractions;
using OpenIddict.Server;
using OpenIddictApp;
using OpenIddictApp.Faults;

if (RemoteParties.AreAskedFor(args))
{
    await RemoteParties.ServeAsync();
    return;
}

var builder = WebApplication.CreateBuilder(args);
var settings = builder.Configuration;
builder
    .Logging.SetMinimumLevel(LogLevel.Warning)
    .AddConsole(console => console.LogToStandardErrorThreshold = LogLevel.Trace);
builder.WebHost.ConfigureKestrel(kestrel => kestrel.Listen(IPAddress.Loopback, settings.GetValue("Port", 0)));

builder.Services.AddControllers();
builder.Services.AddRazorPages();
builder.Services.AddDbContext<ApplicationDbContext>(options =>
{
    if (settings.GetConnectionString("Postgres") is { } postgres)
        options.UseNpgsql(postgres);
    else
        options.UseSqlite(settings.GetConnectionString("Sqlite") ?? "Data Source=app.db");
    options.UseOpenIddict();
});

var identity = builder
    .Services.AddIdentity<ApplicationUser, IdentityRole>()
    .AddEntityFrameworkStores<ApplicationDbContext>();
if (settings.GetValue<bool>("Pooled"))
    identity.AddFastPasswordHashing();
builder.Services.Configure<PasswordHasherOptions>(hasher =>
    hasher.IterationCount = settings.GetValue("Iterations", hasher.IterationCount)
);

builder
    .Services.AddOpenIddict()
    .AddCore(core => core.UseEntityFrameworkCore().UseDbContext<ApplicationDbContext>())
    .AddServer(server =>
    {
        server
            .SetAuthorizationEndpointUris("connect/authorize")
            .SetTokenEndpointUris("connect/token")
            .SetIntrospectionEndpointUris("connect/introspect")
            .SetUserInfoEndpointUris("connect/userinfo");
        server
            .AllowAuthorizationCodeFlow()
            .RequireProofKeyForCodeExchange()
            .AllowRefreshTokenFlow()
            .AllowClientCredentialsFlow();

        var keySize = settings.GetValue("KeySize", 2048);
        if (settings["Pasted"] is null)
            server.AddSigningCertificate(Certificates.Create("Signing", keySize, X509KeyUsageFlags.DigitalSignature));
        server.AddEncryptionCertificate(Certificates.Create("Encryption", keySize, X509KeyUsageFlags.KeyEncipherment));

        server.AddEventHandler<OpenIddictServerEvents.ApplyTokenResponseContext>(handler =>
            handler.UseInlineHandler(context =>
            {
                if (context.Error is null && context.Request?.IsAuthorizationCodeGrantType() == true)
                    Planted.CountRedemption();
                return default;
            })
        );

        // Plain HTTP is safe here, as only loopback can connect.
        server
            .UseAspNetCore()
            .DisableTransportSecurityRequirement()
            .EnableAuthorizationEndpointPassthrough()
            .EnableTokenEndpointPassthrough()
            .EnableUserInfoEndpointPassthrough();
    });

builder.AddFaults(FaultCatalogue.All);
builder.AddObservers();
builder.AddPasted();

builder.AddBreakage();

var app = builder.Build();
app.UseBreakage();
app.UseAuthentication();
app.UseAuthorization();
app.MapControllers();
app.MapRazorPages();
app.MapShop();
app.MapPlanted();

await Seed.RunAsync(app.Services, Realm.Read(settings));
await app.StartAsync();
Console.WriteLine(app.Urls.Single());
await app.WaitForShutdownAsync();

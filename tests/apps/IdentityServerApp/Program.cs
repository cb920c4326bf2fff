using System.Net;
using System.Security.Cryptography;
using IdentityServer4.Models;
using IdentityServer4.Services;
using IdentityServerApp;
using IdentityServerApp.Faults;
using Microsoft.EntityFrameworkCore;
using Microsoft.IdentityModel.Tokens;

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

builder.Services.AddControllersWithViews();
builder.Services.AddDbContext<AccountsDbContext>(options =>
    options.UseSqlite(settings.GetConnectionString("Sqlite") ?? "Data Source=accounts.db")
);
builder.Services.AddSingleton<PasswordService>();
builder.Services.AddSingleton<IEventSink, RedemptionCounter>();

builder
    .Services.AddIdentityServer(server => server.Events.RaiseSuccessEvents = true)
    .AddInMemoryIdentityResources([new IdentityResources.OpenId(), new IdentityResources.Profile()])
    .AddInMemoryApiResources([new ApiResource("api")])
    .AddClientStore<ClientStore>()
    .AddProfileService<ProfileService>();
if (settings["Pasted"] is null)
    builder.Services.UseSigningKey(new RsaSecurityKey(RSA.Create(settings.GetValue("KeySize", 2048))));

builder.AddFaults(FaultCatalogue.All);
builder.AddObservers();
builder.AddPasted();

builder.AddBreakage();

var app = builder.Build();
app.UseBreakage();

// IdentityServer4 asks for SameSite=None, which needs HTTPS.
app.UseCookiePolicy(new() { MinimumSameSitePolicy = SameSiteMode.Lax });
app.UseIdentityServer();
app.MapDefaultControllerRoute();
app.MapShop();
app.MapPlanted();

await Seed.RunAsync(app.Services, Realm.Read(settings));
await app.StartAsync();
Console.WriteLine(app.Urls.Single());
await app.WaitForShutdownAsync();

using System.Net;
using IdentityApp;
using IdentityApp.Faults;
using IdentityApp.Hashing;
using Microsoft.AspNetCore.Identity;
using Microsoft.EntityFrameworkCore;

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

builder.Services.AddRazorPages();
builder.Services.AddDbContext<ShopDbContext>(options =>
{
    if (settings.GetConnectionString("Postgres") is { } postgres)
        options.UseNpgsql(postgres);
    else
        options.UseSqlite(settings.GetConnectionString("Sqlite") ?? "Data Source=app.db");
});

var identity = builder
    .Services.AddDefaultIdentity<IdentityUser>()
    .AddEntityFrameworkStores<ShopDbContext>()
    .AddApiEndpoints();
builder.Services.AddAuthentication().AddBearerToken(IdentityConstants.BearerScheme);
builder.Services.Configure<PasswordHasherOptions>(hasher =>
    hasher.IterationCount = settings.GetValue("Iterations", hasher.IterationCount)
);
builder.Services.Configure<IdentityOptions>(settings.GetSection("Identity"));
if (settings.GetValue<bool>("Pooled"))
    identity.AddPooledHashing(settings);

identity.AddSignInManager<ShopSignInManager>();
builder.Services.AddRateLimiter(_ => { });
builder.AddFaults(FaultCatalogue.All);

builder.AddBreakage();

var app = builder.Build();
app.UseBreakage();
if (settings.GetValue<bool>("ErrorPage"))
    app.UseExceptionHandler(error => error.Run(context => context.Response.WriteAsync("Sorry, something went wrong.")));
app.UseRateLimiter();
app.UseAuthentication();
app.UseAuthorization();
app.MapRazorPages();
app.MapIdentityApi<IdentityUser>();
app.MapMembers();
app.MapGet("/orders", () => "No orders yet.").RequireAuthorization();
app.MapProbes();
app.MapPost("/dial/{ms:int}", PointsClient.Dial);

await Seed.RunAsync(app.Services, settings.GetValue("Users", 0));
await app.StartAsync();
Console.WriteLine(app.Urls.Single());
await app.WaitForShutdownAsync();

using System.Security.Claims;
using System.Threading.Channels;
using OpenIddict.Abstractions;

namespace OpenIddictApp.Faults;

/// <summary>
/// Each login asks for a reload, and the background reload holds the lock that the token endpoint then needs.
/// </summary>
internal sealed class TenantCache(int reloadMs) : BackgroundService, ILoginCheck, IClaimsEnricher
{
    public const string Fault = "locked-cache";

    private readonly object _gate = new();
    private readonly Channel<string> _stale = Channel.CreateUnbounded<string>();
    private readonly Dictionary<string, string> _tenants = [];

    public static void Add(WebApplicationBuilder builder)
    {
        var cache = new TenantCache(builder.Configuration.GetValue("ReloadMs", 480));
        builder
            .Services.AddSingleton<ILoginCheck>(cache)
            .AddSingleton<IClaimsEnricher>(cache)
            .AddHostedService(_ => cache);
    }

    public Task<bool> AllowsAsync(string userName) => Task.FromResult(_stale.Writer.TryWrite(userName));

    public Task EnrichAsync(ApplicationUser user, ClaimsIdentity identity)
    {
        identity.SetClaim("tenant", FindTenant($"{user.UserName}"));
        return Task.CompletedTask;
    }

    protected override async Task ExecuteAsync(CancellationToken stoppingToken)
    {
        await foreach (var userName in _stale.Reader.ReadAllAsync(stoppingToken))
            Reload(userName);
    }

    private string? FindTenant(string userName)
    {
        using var cost = Planted.Time(Fault);
        lock (_gate)
            return _tenants.GetValueOrDefault(userName);
    }

    private void Reload(string userName)
    {
        lock (_gate)
        {
            // Stands for reading the tenants from a file share.
            Thread.Sleep(reloadMs);
            _tenants[userName] = "north";
        }
    }
}

using IdentityServer4.Models;
using Microsoft.EntityFrameworkCore;

namespace IdentityServerApp.Faults;

/// <summary>
/// Reads a client's 40 settings one by one, with no cache, and IdentityServer finds the client at every step.
/// </summary>
internal sealed class ConfigurableClientStore(AccountsDbContext db) : ClientStore(db)
{
    public const string Fault = "query-per-setting";

    private static readonly string Rows =
        Numbers.UpTo(10_000)
        + "INSERT INTO ClientSettings (ClientId, Name, Value) SELECT Id, 'setting-' || i, 'on' FROM Clients, n";

    private static readonly string[] Names = [.. Enumerable.Range(1, 40).Select(number => $"setting-{number}")];

    public static void Add(WebApplicationBuilder builder)
    {
        builder.Services.AddIdentityServerBuilder().AddClientStore<ConfigurableClientStore>();
        builder.Services.AddSingleton<SampleData>(services =>
            services.GetRequiredService<AccountsDbContext>().Database.ExecuteSqlRawAsync(Rows)
        );
    }

    public override async Task<Client?> FindClientByIdAsync(string clientId)
    {
        var client = await base.FindClientByIdAsync(clientId);
        using var cost = Planted.Time(Fault);
        client?.Properties = Names.ToDictionary(name => name, name => ReadSetting(clientId, name));
        return client;
    }

    private string? ReadSetting(string clientId, string name) =>
        Db
            .ClientSettings.Where(setting => setting.Name == name && setting.ClientId == clientId)
            .Max(setting => setting.Value);
}

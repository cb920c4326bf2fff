using Microsoft.AspNetCore.Identity;
using Microsoft.EntityFrameworkCore;

namespace IdentityApp.Faults;

/// <summary>Two large tables, which get their indexes only when cured.</summary>
internal sealed class Ledger
{
    private readonly IServiceProvider _services;

    public Ledger(IServiceProvider services, IConfiguration settings)
    {
        using var scope = services.CreateScope();
        var database = scope.ServiceProvider.GetRequiredService<ShopDbContext>().Database;
        _services = services;
        foreach (var table in new[] { "Invoices", "Refunds" })
        {
            var fill =
                $"CREATE TABLE {table} AS WITH RECURSIVE Numbers(N) AS (SELECT 1 UNION ALL SELECT N + 1 FROM Numbers LIMIT 4000000) "
                + "SELECT 'user' || N AS Owner FROM Numbers;"
                + (settings.IsCured() ? $"CREATE INDEX {table}ByOwner ON {table}(Owner)" : "");
            database.ExecuteSqlRaw(fill);
        }
    }

    public async Task CountAsync(FormattableString query)
    {
        using var scope = _services.CreateScope();
        await scope.ServiceProvider.GetRequiredService<ShopDbContext>().Database.SqlQuery<int>(query).ToListAsync();
    }
}

internal sealed class Balance(Ledger ledger) : ISignInStep
{
    public async Task RunAsync(IdentityUser user)
    {
        await ledger.CountAsync($"SELECT COUNT(*) FROM Invoices WHERE Owner = {user.Id}");
        await ledger.CountAsync($"SELECT COUNT(*) FROM Refunds WHERE Owner = {user.Id}");
    }
}

/// <summary>Gives up on its query, which runs on after the login has ended.</summary>
internal sealed class Reminders(Ledger ledger) : ISignInStep
{
    public Task RunAsync(IdentityUser user) =>
        Task.WhenAny(
            Task.Run(() =>
                ledger.CountAsync(
                    $"SELECT COUNT(*) FROM Invoices WHERE Owner = {user.Id} UNION ALL SELECT COUNT(*) FROM Refunds WHERE Owner = {user.Id} UNION ALL SELECT COUNT(*) FROM Invoices WHERE Owner = {user.Email}"
                )
            ),
            Task.Delay(300)
        );
}

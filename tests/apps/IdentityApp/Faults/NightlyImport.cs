using Microsoft.AspNetCore.Identity;
using Microsoft.EntityFrameworkCore;

namespace IdentityApp.Faults;

/// <summary>
/// Locks the members' rows, in transactions that it keeps open. Cured, it commits before its slow part.
/// </summary>
internal sealed class NightlyImport(
    IServiceProvider services,
    IConfiguration settings,
    IHostApplicationLifetime lifetime
) : BackgroundService
{
    protected override Task ExecuteAsync(CancellationToken stoppingToken)
    {
        lifetime.ApplicationStarted.Register(() => _ = RunAsync(stoppingToken));
        return Task.CompletedTask;
    }

    private async Task RunAsync(CancellationToken stopping)
    {
        while (!stopping.IsCancellationRequested)
        {
            await using var scope = services.CreateAsyncScope();
            var shop = scope.ServiceProvider.GetRequiredService<ShopDbContext>();
            await using var transaction = await shop.Database.BeginTransactionAsync(stopping);
            await shop.Users.ExecuteUpdateAsync(
                row => row.SetProperty(user => user.PhoneNumberConfirmed, true),
                stopping
            );
            if (settings.IsCured())
                await transaction.CommitAsync(stopping);
            await Task.Delay(500, stopping);
        }
    }
}

internal sealed class LastSeen(ShopDbContext shop) : ISignInStep
{
    public async Task RunAsync(IdentityUser user) =>
        await shop
            .Users.Where(row => row.Id == user.Id)
            .ExecuteUpdateAsync(row => row.SetProperty(each => each.PhoneNumber, "seen"));
}

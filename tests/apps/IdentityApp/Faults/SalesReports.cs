using Microsoft.EntityFrameworkCore;
using Npgsql;

namespace IdentityApp.Faults;

/// <summary>
/// Long reports that take every connection of the logins' pool. Cured, they have a pool of their own.
/// </summary>
internal sealed class SalesReports(
    IServiceProvider services,
    IConfiguration settings,
    IHostApplicationLifetime lifetime
) : BackgroundService
{
    protected override Task ExecuteAsync(CancellationToken stoppingToken)
    {
        lifetime.ApplicationStarted.Register(() => _ = Task.WhenAll(RunAsync(stoppingToken), RunAsync(stoppingToken)));
        return Task.CompletedTask;
    }

    private async Task RunAsync(CancellationToken stopping)
    {
        while (!stopping.IsCancellationRequested)
        {
            await using var scope = services.CreateAsyncScope();
            var database = scope.ServiceProvider.GetRequiredService<ShopDbContext>().Database;
            if (settings.IsCured())
            {
                database.SetConnectionString(
                    new NpgsqlConnectionStringBuilder(database.GetConnectionString())
                    {
                        ApplicationName = "reports",
                    }.ConnectionString
                );
            }
            await database.ExecuteSqlAsync($"SELECT pg_sleep(0.4), count(*) FROM \"AspNetUsers\"", stopping);
        }
    }
}

using Dapper;
using TokenSigningBench.Server.Metering;

namespace TokenSigningBench.Server.Store;

/// <summary>
/// Runs the statements of a request, and times them. EF Core owns the schema and the rare operations, but its query
/// building and change tracking cost a login more CPU than all its cryptography.
/// </summary>
/// <param name="plantedDelay">The wait of <c>--store-delay</c>.</param>
internal sealed class Sql(Database database, TimeSpan plantedDelay)
{
    public async Task<int> ExecuteAsync(string statement, object parameters, CancellationToken cancellation)
    {
        using var measuring = RequestCosts.Measure(Part.Store);
        await DelayOnceAsync(cancellation);
        await (database.WritersTurn?.WaitAsync(cancellation) ?? Task.CompletedTask);
        try
        {
            await using var connection = database.Connect();
            return await connection.ExecuteAsync(
                new(database.InDialect(statement), parameters, cancellationToken: cancellation)
            );
        }
        finally
        {
            database.WritersTurn?.Release();
        }
    }

    public async Task<T?> FindAsync<T>(string statement, string key, CancellationToken cancellation)
    {
        using var measuring = RequestCosts.Measure(Part.Store);
        await DelayOnceAsync(cancellation);
        await using var connection = database.Connect();
        return await connection.QueryFirstOrDefaultAsync<T>(
            new(database.InDialect(statement), new { key }, cancellationToken: cancellation)
        );
    }

    /// <summary>Whether the store is made to be slow, in which case no cache may hide it.</summary>
    public bool IsDelayed => plantedDelay > TimeSpan.Zero;

    private Task DelayOnceAsync(CancellationToken cancellation)
    {
        if (!IsDelayed || RequestCosts.Current is not { WasDelayed: false } costs)
            return Task.CompletedTask;

        costs.WasDelayed = true;
        return Task.Delay(plantedDelay, cancellation);
    }
}

using System.Data.Common;
using Microsoft.EntityFrameworkCore.Diagnostics;

namespace TokenSigningBench.Server.Metering;

/// <summary>Times the database's commands, and plants the delay of <c>--store-delay</c> before a request's first.</summary>
internal sealed class StoreMeter(TimeSpan delay) : DbCommandInterceptor
{
    public override ValueTask<InterceptionResult<DbDataReader>> ReaderExecutingAsync(
        DbCommand command, CommandEventData eventData, InterceptionResult<DbDataReader> result, CancellationToken cancellationToken = default) => DelayAsync(result, cancellationToken);

    public override ValueTask<InterceptionResult<int>> NonQueryExecutingAsync(
        DbCommand command, CommandEventData eventData, InterceptionResult<int> result, CancellationToken cancellationToken = default) => DelayAsync(result, cancellationToken);

    public override ValueTask<DbDataReader> ReaderExecutedAsync(
        DbCommand command, CommandExecutedEventData eventData, DbDataReader result, CancellationToken cancellationToken = default) => Record(eventData, result);

    public override ValueTask<int> NonQueryExecutedAsync(
        DbCommand command, CommandExecutedEventData eventData, int result, CancellationToken cancellationToken = default) => Record(eventData, result);

    // EF Core's duration starts before the interceptors run, so it includes the planted delay.
    private static ValueTask<T> Record<T>(CommandExecutedEventData command, T result)
    {
        RequestCosts.Current?.Add(Part.Store, command.Duration);
        return new(result);
    }

    private async ValueTask<T> DelayAsync<T>(T result, CancellationToken cancellation)
    {
        if (delay > TimeSpan.Zero && RequestCosts.Current is { WasDelayed: false } costs)
        {
            costs.WasDelayed = true;
            await Task.Delay(delay, cancellation);
        }

        return result;
    }
}

using System.Data.Common;
using System.Security.Claims;
using Microsoft.Data.Sqlite;
using Microsoft.EntityFrameworkCore;
using Npgsql;

namespace IdentityServerApp.Faults;

/// <summary>
/// A self-join with no index, over plain ADO.NET. Npgsql reports its commands as activities, and SQLite does not.
/// </summary>
internal sealed class OrderHistory(IConfiguration settings, AccountsDbContext db) : IClaimSource
{
    public const string Fault = "order-query";

    private const string RankSql = """
        SELECT COUNT(*) FROM orders mine JOIN orders other ON other.total > mine.total
        WHERE mine.customer <> @customer AND other.voucher <> 'S3CR3T-LITERAL'
        """;

    public static void Add(WebApplicationBuilder builder) =>
        builder
            .Services.AddScoped<IClaimSource, OrderHistory>()
            .AddSingleton<SampleData>(services =>
                ActivatorUtilities.CreateInstance<OrderHistory>(services).FillAsync()
            );

    public async Task<Claim> GetClaimAsync(Account account)
    {
        using var cost = Planted.Time(Fault);
        await using var connection = await OpenAsync();
        await using var command = connection.CreateCommand();
        command.CommandText = RankSql;
        var customer = command.CreateParameter();
        customer.ParameterName = "@customer";
        customer.Value = account.UserName;
        command.Parameters.Add(customer);
        return new Claim("loyalty_rank", $"{await command.ExecuteScalarAsync()}");
    }

    private async Task FillAsync()
    {
        await using var connection = await OpenAsync();
        await using var command = connection.CreateCommand();
        command.CommandText = $"""
            DROP TABLE IF EXISTS orders;
            CREATE TABLE orders (customer TEXT, total INTEGER, voucher TEXT);
            {Numbers.UpTo(1400)} INSERT INTO orders SELECT 'customer-' || i, i, 'none' FROM n
            """;
        await command.ExecuteNonQueryAsync();
    }

    private async Task<DbConnection> OpenAsync()
    {
        DbConnection connection = settings.GetConnectionString("Postgres") is { } postgres
            ? new NpgsqlConnection(postgres)
            : new SqliteConnection(db.Database.GetConnectionString());
        await connection.OpenAsync();
        return connection;
    }
}

using Microsoft.Data.Sqlite;
using Microsoft.EntityFrameworkCore;

namespace OpenIddictApp.Faults;

/// <summary>Writes each login to a database that another connection has locked for good, and has no time-out.</summary>
internal sealed class SignInJournal(SignInJournal.Journal journal) : ILoginCheck
{
    public const string Fault = "hung-query";

    public static void Add(WebApplicationBuilder builder)
    {
        var source = new SqliteConnectionStringBuilder(builder.Configuration.GetConnectionString("Sqlite")).DataSource;
        var database = $"Data Source={source}.journal;Default Timeout=0";
        var holder = new SqliteConnection(database);
        holder.Open();
        using var command = new SqliteCommand(
            "CREATE TABLE IF NOT EXISTS SignIns (UserName TEXT); BEGIN IMMEDIATE",
            holder
        );
        command.ExecuteNonQuery();
        builder.Services.AddSingleton(holder).AddScoped<ILoginCheck, SignInJournal>().AddSqlite<Journal>(database);
    }

    public async Task<bool> AllowsAsync(string userName) =>
        await journal.Database.ExecuteSqlAsync($"INSERT INTO SignIns (UserName) VALUES ({userName})") > 0;

    internal sealed class Journal(DbContextOptions<Journal> options) : DbContext(options);
}

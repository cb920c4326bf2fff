using Microsoft.Data.Sqlite;
using Microsoft.EntityFrameworkCore;

namespace TokenSigningBench.Server.Store;

/// <summary>The server's database: a SQLite file that lasts as long as the server.</summary>
internal sealed class Database : IDisposable
{
    private readonly DirectoryInfo _folder = Directory.CreateTempSubdirectory("tsb-serve-");

    private string ConnectionString => new SqliteConnectionStringBuilder { DataSource = Path.Combine(_folder.FullName, "server.db") }.ToString();

    public DbContextOptionsBuilder Configure(DbContextOptionsBuilder builder) => builder.UseSqlite(ConnectionString);

    public ServerDb Open()
    {
        var builder = new DbContextOptionsBuilder<ServerDb>();
        Configure(builder);
        return new(builder.Options);
    }

    public async Task CreateAsync(CancellationToken cancellation)
    {
        await using var db = Open();
        await db.Database.EnsureCreatedAsync(cancellation);
    }

    /// <summary>The named secret, made and kept if there is none yet.</summary>
    public byte[] Secret(string name, Func<byte[]> create)
    {
        using var db = Open();
        var secret = db.Secrets.Find(name) ?? db.Secrets.Add(new(name, create())).Entity;
        db.SaveChanges();
        return secret.Value;
    }

    public void Dispose()
    {
        using (var connection = new SqliteConnection(ConnectionString))
            SqliteConnection.ClearPool(connection);
        _folder.Delete(recursive: true);
    }
}

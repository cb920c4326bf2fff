using System.Data.Common;
using Microsoft.Data.Sqlite;
using Microsoft.EntityFrameworkCore;
using MySqlConnector;
using Npgsql;
using TokenSigningBench.Common.Files;

namespace TokenSigningBench.Server.Store;

/// <summary>
/// The server's database: PostgreSQL, MariaDB, a SQLite file, or by default a SQLite file that lasts as long as the
/// server.
/// </summary>
internal sealed class Database : IDisposable
{
    private readonly DirectoryInfo? _temporary;
    private readonly string _connection;
    private readonly Engine _engine;

    public Database(string? address, string? password)
    {
        if (address is null || address.StartsWith("sqlite:", StringComparison.Ordinal))
        {
            _temporary = address is null ? Directory.CreateTempSubdirectory("tsb-serve-") : null;
            var path = address?["sqlite:".Length..] ?? Path.Combine(_temporary!.FullName, "server.db");
            if (string.IsNullOrWhiteSpace(path))
                throw new InputException("--database sqlite: needs a file after the colon.");

            // SQLite gives some names, such as :memory:, a meaning of their own.
            path = Path.GetFullPath(path);

            // It will hold private keys. SQLite takes an empty file for a new database.
            if (!File.Exists(path))
                AtomicFile.Write(path, [], ownerOnly: true);
            _connection = new SqliteConnectionStringBuilder { DataSource = path }.ToString();
            WritersTurn = new(1);
            return;
        }

        if (
            !Uri.TryCreate(address, UriKind.Absolute, out var uri)
            || uri.Scheme is not ("postgres" or "postgresql" or "mariadb" or "mysql")
            || uri.AbsolutePath.Length < 2
            || uri.UserInfo.Contains(':')
        )
        {
            throw new InputException(
                "--database must be postgres://USER@HOST:PORT/NAME, mariadb://USER@HOST:PORT/NAME or sqlite:FILE. "
                    + "Its password goes in --database-password-env."
            );
        }

        // Both drivers know these names. Two nodes' pools together stay under either server's default of connections.
        var isPostgres = uri.Scheme.StartsWith("postgres", StringComparison.Ordinal);
        _connection = new DbConnectionStringBuilder
        {
            ["Host"] = uri.DnsSafeHost,
            ["Port"] =
                uri.Port > 0 ? uri.Port
                : isPostgres ? 5432
                : 3306,
            ["Database"] = Uri.UnescapeDataString(uri.AbsolutePath[1..]),
            ["Username"] = Uri.UnescapeDataString(uri.UserInfo),
            ["Password"] = password,
            ["Maximum Pool Size"] = 32,

            // Requests leave no session state, so resetting a pooled connection would only add a round trip.
            [isPostgres ? "No Reset On Close" : "Connection Reset"] = isPostgres,
            [isPostgres ? "Max Auto Prepare" : "Minimum Pool Size"] = isPostgres ? 32 : 0,
        }.ToString();
        _engine = isPostgres ? Engine.Postgres : Engine.MariaDb;
    }

    private enum Engine
    {
        Sqlite,
        Postgres,
        MariaDb,
    }

    /// <summary>
    /// SQLite has one writer at a time, and its driver makes the others sleep for 150 ms. They wait here instead.
    /// </summary>
    public SemaphoreSlim? WritersTurn { get; }

    public DbContextOptionsBuilder Configure(DbContextOptionsBuilder builder) =>
        _engine switch
        {
            Engine.Postgres => builder.UseNpgsql(_connection),
            Engine.MariaDb => builder.UseMySql(_connection, new MariaDbServerVersion(new Version(10, 6))),
            _ => builder.UseSqlite(_connection),
        };

    public DbConnection Connect() =>
        _engine switch
        {
            Engine.Postgres => new NpgsqlConnection(_connection),
            Engine.MariaDb => new MySqlConnection(_connection),
            _ => new SqliteConnection(_connection),
        };

    /// <summary>Our statements quote names as standard SQL does, and MariaDB quotes them with backticks.</summary>
    public string InDialect(string statement) => _engine == Engine.MariaDb ? statement.Replace('"', '`') : statement;

    public ServerDb Open()
    {
        var builder = new DbContextOptionsBuilder<ServerDb>();
        Configure(builder);
        return new(builder.Options);
    }

    /// <summary>Makes the tables in an empty database. Returns whether it already has accounts.</summary>
    public async Task<bool> PrepareAsync(CancellationToken cancellation)
    {
        try
        {
            await using var db = Open();
            await db.Database.EnsureCreatedAsync(cancellation);

            // Another program's database lacks one of these, and is refused before anything is changed.
            _ = await db.Secrets.OrderBy(secret => secret.Name).FirstOrDefaultAsync(cancellation);
            var hasUsers = await db.Users.AnyAsync(cancellation);
            var hasClients =
                await db.Set<OpenIddict.EntityFrameworkCore.Models.OpenIddictEntityFrameworkCoreApplication>()
                    .AnyAsync(cancellation);

            // Without a write-ahead log, each write blocks every reader.
            if (db.Database.IsSqlite())
                await db.Database.ExecuteSqlRawAsync("PRAGMA journal_mode = WAL", cancellation);
            return hasUsers || hasClients;
        }
        catch (Exception error) when (error is DbException || error.InnerException is DbException)
        {
            throw new InputException(
                $"Cannot use --database: {error.GetBaseException().Message.TrimEnd('.')}. "
                    + "It must be reachable, and empty or made by tsb serve.",
                error
            );
        }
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
        WritersTurn?.Dispose();
        if (_engine != Engine.Sqlite)
            return;

        using (var connection = new SqliteConnection(_connection))
            SqliteConnection.ClearPool(connection);
        _temporary?.Delete(recursive: true);
    }
}

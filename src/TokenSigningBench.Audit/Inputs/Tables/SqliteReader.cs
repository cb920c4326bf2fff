using Microsoft.Data.Sqlite;

namespace TokenSigningBench.Audit.Inputs.Tables;

/// <summary>
/// The live rows of a SQLite database. Its bytes will not do, as deleted rows stay in them. A private copy is opened,
/// because even a read-only connection makes files beside a database in WAL mode.
/// </summary>
internal sealed class SqliteReader : IInputFormat
{
    // The file format's write version, which is 2 in WAL mode (sqlite.org/fileformat2.html).
    private const int VersionOffset = 18;

    private static readonly string[] CompanionSuffixes = ["-wal", "-journal"];

    /// <summary>A write-ahead log or a rollback journal, whose pages would otherwise be searched as text.</summary>
    public static bool IsCompanion(InputStream input) =>
        input.Head is [0x37, 0x7F, 0x06, 0x82 or 0x83, ..] or [0xD9, 0xD5, 0x05, 0xF9, ..];

    public bool Recognises(InputStream input) => input.Head.StartsWith("SQLite format 3\0"u8);

    public void Read(InputStream input, InputContents contents)
    {
        var folder = Directory.CreateTempSubdirectory("tsb-");
        try
        {
            var copy = Path.Combine(folder.FullName, "copy.db");
            Copy(input, copy, contents);
            using var connection = new SqliteConnection(
                new SqliteConnectionStringBuilder { DataSource = copy, Pooling = false }.ToString()
            );
            connection.Open();

            // Views and virtual tables have no page of their own, and reading one would run the file's code.
            var tables = Query(connection, "SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage > 0")
                .ToList();
            foreach (var table in tables)
                ReadTable(connection, Quote(table[0]), input, contents);
        }
        catch (SqliteException)
        {
            throw new InputException(
                "It is a SQLite database that is damaged or cut off. Copy it with: sqlite3 FILE '.backup COPY'"
            );
        }
        finally
        {
            folder.Delete(recursive: true);
        }
    }

    private static void Copy(InputStream input, string copy, InputContents contents)
    {
        using (var file = File.Create(copy))
            input.CopyTo(file);

        if (input.Path is null)
        {
            if (input.Head.Length > VersionOffset && input.Head[VersionOffset] == 2)
            {
                contents.Note(
                    "It is in WAL mode, so its latest changes may be in a -wal file. "
                        + "Name the database's file to include them."
                );
            }
            return;
        }

        var original = File.ResolveLinkTarget(input.Path, returnFinalTarget: true)?.FullName ?? input.Path;
        foreach (var suffix in CompanionSuffixes.Where(suffix => File.Exists(original + suffix)))
        {
            using var companion = new FileStream(
                original + suffix,
                FileMode.Open,
                FileAccess.Read,
                FileShare.ReadWrite
            );
            using var file = File.Create(copy + suffix);
            new InputStream(companion, input.Cancellation).CopyTo(file);
        }
    }

    private static void ReadTable(SqliteConnection connection, string name, InputStream input, InputContents contents)
    {
        var names = Query(connection, $"PRAGMA table_info({name})").Select(column => column[1]).ToList();
        var columns = names.ConvertAll(Columns.Of);
        var values = names.Select(column => $"substr(CAST({Quote(column)} AS TEXT), 1, {Limits.ItemBytes})");
        var table = new Table(contents);
        foreach (var cells in Query(connection, $"SELECT {string.Join(", ", values)} FROM {name}"))
        {
            input.Cancellation.ThrowIfCancellationRequested();
            var row = new Row(columns, cells);
            RowReader.ReadItems(row, contents, input.Depth);
            table.Add(row, line: null);
        }

        table.ReportUnread();
    }

    private static IEnumerable<string[]> Query(SqliteConnection connection, string sql)
    {
        using var command = new SqliteCommand(sql, connection);
        using var reader = command.ExecuteReader();
        while (reader.Read())
        {
            yield return
            [
                .. Enumerable
                    .Range(0, reader.FieldCount)
                    .Select(index => reader.IsDBNull(index) ? "" : reader.GetString(index)),
            ];
        }
    }

    private static string Quote(string name) => $"\"{name.Replace("\"", "\"\"", StringComparison.Ordinal)}\"";
}

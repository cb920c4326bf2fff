using System.Text;
using System.Text.Json;
using Microsoft.Data.Sqlite;

namespace TokenSigningBench.Tests.Audit.Inputs;

/// <summary>One table, saved in each way that people save one.</summary>
public sealed record TableContainers(string[] Columns, IReadOnlyList<string?[]> Rows)
{
    public Dictionary<string, string> Texts =>
        new()
        {
            ["csv"] = Delimited(",", Quoted),
            ["quoted csv"] =
                "\ufeff" + Delimited(";", cell => $"\"{cell?.Replace("\"", "\"\"")}\"").Replace("\n", "\r\n"),
            ["tsv"] = Delimited("\t", cell => cell?.Replace("\n", "\\n") ?? "NULL"),
            ["psql"] = Delimited(" | ", cell => cell?.Replace("\n", " ") ?? "") + $"({Rows.Count} rows)\n",
            ["json"] = JsonSerializer.Serialize(Rows.Select(row => Columns.Zip(row).ToDictionary())),
            ["insert"] =
                $"INSERT INTO public.\"T\" ({string.Join(", ", Columns)}) VALUES\n{Tuples(",\n", cell => cell.Replace("'", "''"))};\n",
            ["mysqldump"] =
                $"-- MySQL dump\nCREATE TABLE `t` (\n{string.Concat(Columns.Select(name => $"  `{name}` varchar(9) COMMENT 'a, b',\n"))}  PRIMARY KEY (`x`)\n);\n"
                + $"INSERT INTO `t` VALUES {Tuples(",", cell => cell.Replace("'", "\\'").Replace("\"", "\\\"").Replace("\n", "\\n"))};\n"
                + "INSERT INTO `other` VALUES (1,'no hash');\n",
            ["copy"] =
                $"SET x = 0;\nCOPY t ({string.Join(", ", Columns)}) FROM stdin;\n"
                + string.Concat(
                    Rows.Select(row =>
                        string.Join('\t', row.Select(cell => cell?.Replace("\n", "\\n") ?? "\\N")) + "\n"
                    )
                )
                + "\\.\n",
        };

    public IEnumerable<(string Name, byte[] File)> Files()
    {
        foreach (var (name, text) in Texts)
            yield return (name, Encoding.UTF8.GetBytes(text));

        using var temp = new TempFolder();
        Sqlite(temp["t.db"], "DELETE").Dispose();
        yield return ("sqlite", File.ReadAllBytes(temp["t.db"]));
    }

    public SqliteConnection Sqlite(string path, string journalMode)
    {
        var connection = new SqliteConnection($"Data Source={path};Pooling=false");
        connection.Open();
        using var command = new SqliteCommand(
            $"PRAGMA synchronous = OFF; PRAGMA journal_mode = {journalMode}; CREATE TABLE t ({string.Join(", ", Columns)});"
                + $"INSERT INTO t VALUES {Tuples(",", cell => cell.Replace("'", "''"))}",
            connection
        );
        command.ExecuteNonQuery();
        return connection;
    }

    private static string Quoted(string? cell) =>
        cell?.IndexOfAny([',', '"', '\n']) >= 0 ? $"\"{cell.Replace("\"", "\"\"")}\"" : cell ?? "";

    private string Delimited(string separator, Func<string?, string> write) =>
        string.Concat(Rows.Prepend(Columns).Select(row => string.Join(separator, row.Select(write)) + "\n"));

    private string Tuples(string separator, Func<string, string> escape) =>
        string.Join(
            separator,
            Rows.Select(row => $"({string.Join(',', row.Select(cell => cell is null ? "NULL" : $"'{escape(cell)}'"))})")
        );
}

using System.Text;
using System.Text.RegularExpressions;
using TokenSigningBench.Audit.Inputs.TextFiles;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Audit.Inputs.Tables;

/// <summary>
/// The rows of INSERT and COPY statements, as pg_dump, mysqldump, sqlite3 and SQL Server's scripts write them.
/// </summary>
public sealed partial class SqlDumpReader : IInputFormat
{
    private const string TableName = """(?<table>(?>"[^"\n]+"|`[^`\n]+`|\[[^\]\n]+\]|[\w.$#]+)+)""";
    private const string ColumnList = @"\s*(?:\((?<columns>[^()]*)\))?\s*";
    private const string InsertHead =
        $@"(?:INSERT|REPLACE)\s+(?:(?:OR\s+\w+|IGNORE|INTO)\s+)*{TableName}{ColumnList}(?:OVERRIDING \w+ VALUE\s+)?VALUES\s*\(";
    private const string CopyHead = $@"COPY\s+{TableName}{ColumnList}FROM\s+stdin[^\n]*\n";
    private const string CreateHead = $@"CREATE\s+(?:UNLOGGED\s+)?TABLE\s+(?:IF\s+NOT\s+EXISTS\s+)?{TableName}\s*\(";

    // A dump may begin with many functions and comments.
    private const int SearchedCharacters = 1 << 18;

    public bool Recognises(InputStream input)
    {
        using var text = input.PeekText();
        var start = new char[Math.Min(SearchedCharacters, input.Head.Length)];
        return AnyStatement().IsMatch(start.AsSpan(0, text.ReadBlock(start)));
    }

    public void Read(InputStream input, InputContents contents)
    {
        using var text = new StreamReader(input, bufferSize: 1 << 16);
        new Dump(new(text), contents, input.Depth).Read();
    }

    [GeneratedRegex(
        $@"(?:^|;)[ \t]*(?:{InsertHead}|{CopyHead}|{CreateHead})|^-- (?:PostgreSQL database|MySQL|MariaDB) dump",
        RegexOptions.IgnoreCase | RegexOptions.Multiline
    )]
    private static partial Regex AnyStatement();

    [GeneratedRegex($@"\A[ \t]*(?:(?<insert>{InsertHead})|(?<copy>{CopyHead})|{CreateHead})", RegexOptions.IgnoreCase)]
    private static partial Regex Statement();

    [GeneratedRegex(@"\A(?>\s*(?:--[^\n]*\s*)*),(?>\s*(?:--[^\n]*\s*)*)\(")]
    private static partial Regex NextRow();

    [GeneratedRegex("""\A(?:"[^"]+"|`[^`]+`|\[[^\]]+\]|\S*)""")]
    private static partial Regex FirstName();

    [GeneratedRegex(@"\A\s*-- ")]
    private static partial Regex CommentMark();

    [GeneratedRegex(@"\\(.)")]
    private static partial Regex CopyEscape();

    private sealed class Dump(SqlText sql, InputContents contents, int depth)
    {
        private const int MostTables = 100_000;

        private readonly Dictionary<string, Table> _tables = new(StringComparer.OrdinalIgnoreCase);
        private readonly Dictionary<string, List<Column>> _declared = new(StringComparer.OrdinalIgnoreCase);

        // Comments and other statements, which may hold a key or a hash too.
        private readonly StringBuilder _between = new();

        public void Read()
        {
            while (!sql.IsAtEnd)
            {
                if (sql.Take(Statement()) is { } head)
                    ReadStatement(Statement().Match(head));
                else
                    KeepOtherText();
            }

            ScanOtherText();
            foreach (var table in _tables.Values)
                table.ReportUnread();
        }

        private void ReadStatement(Match head)
        {
            var fullName = head.Groups["table"].Value;
            var name = fullName[(fullName.LastIndexOf('.') + 1)..].Trim('"', '`', '[', ']');
            sql.BackslashEscapes |= fullName.Contains('`');
            if (_tables.TryAdd(name, new(contents)) && _tables.Count > MostTables)
                throw new InputException($"It has more than {Format.Whole(MostTables)} tables, which is the limit.");

            var named = head.Groups["columns"].Success
                ? head.Groups["columns"].Value.Split(',').Select(Columns.Of).ToList()
                : null;
            if (head.Groups["insert"].Success)
                ReadInsert(name, named);
            else if (head.Groups["copy"].Success)
                ReadCopy(name, named);
            else
                _declared[name] = sql.TakeList().ConvertAll(column => Columns.Of(FirstName().Match(column.Bare).Value));
        }

        private void ReadInsert(string table, List<Column>? named)
        {
            // A word that is no number is NULL, DEFAULT or a variable.
            static string Cell(SqlValue value) =>
                value.Literal ?? (value.Bare is [>= '0' and <= '9', ..] or ['"', ..] ? value.Bare : "");

            do
            {
                var line = sql.Line;
                Add(table, named, sql.TakeList().ConvertAll(Cell), line);
            } while (sql.Take(NextRow()) is not null);
        }

        private void ReadCopy(string table, List<Column>? named)
        {
            static string Cell(string text) =>
                text == @"\N"
                    ? ""
                    : CopyEscape().Replace(text, escape => SqlText.Unescape(escape.ValueSpan[1]).ToString());

            while (!sql.IsAtEnd)
            {
                var line = sql.Line;
                var text = sql.TakeThrough("\n").TrimEnd('\r', '\n');
                if (text == @"\.")
                    return;
                Add(table, named, [.. text.Split('\t').Select(Cell)], line);
            }

            throw new InputException(
                @"It is cut off: a COPY has no \. line at its end. Export or copy it again, whole."
            );
        }

        private void Add(string table, List<Column>? named, List<string> cells, long line)
        {
            // In CREATE TABLE, the constraints follow the columns.
            var row = new Row(named ?? _declared.GetValueOrDefault(table)?.Take(cells.Count).ToList() ?? [], cells);
            RowReader.ReadItems(row, contents, depth);
            _tables[table].Add(row, line);
        }

        private void KeepOtherText()
        {
            var isComment = sql.Take(CommentMark()) is not null;
            var text = sql.TakeThrough(isComment ? "\n" : ";\n");
            sql.BackslashEscapes |=
                isComment
                && (
                    text.StartsWith("MySQL dump", StringComparison.Ordinal)
                    || text.StartsWith("MariaDB dump", StringComparison.Ordinal)
                );
            _between.Append(text);

            // No key is split by scanning at the end of a statement.
            if (_between.Length > Limits.ItemBytes || (_between.Length > SearchedCharacters && text.EndsWith(';')))
                ScanOtherText();
        }

        private void ScanOtherText()
        {
            TextScanner.Scan(_between.ToString(), contents, depth + 1);
            _between.Clear();
        }
    }
}

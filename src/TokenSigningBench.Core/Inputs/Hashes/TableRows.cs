using System.Text;
using System.Text.RegularExpressions;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Inputs.Hashes;

internal sealed record TableRow(long Line, string Text);

/// <summary>
/// Splits text into rows: lines, joined again where a quoted cell, LDIF's folding or a mail program broke them.
/// CsvHelper needs one dialect with sound quoting, and these may be SQL, LDIF or a database client's screen.
/// </summary>
internal static partial class TableRows
{
    // A stray quote must not swallow the rest of the table.
    private const int MostJoined = 20;

    public static IEnumerable<TableRow> Read(TextReader reader, InputContents contents)
    {
        var number = 0L;
        TableRow? row = null;
        foreach (var line in Lines(reader))
        {
            number++;
            if (row is not null && number - row.Line < MostJoined && Join(row.Text, line, contents) is { } joined)
            {
                row = row with { Text = joined };
                continue;
            }

            if (row is not null)
                yield return row;
            row = new(number, line);
        }

        if (row is not null)
            yield return row;
    }

    private static string? Join(string row, string next, InputContents contents)
    {
        if (next.StartsWith(' ') && row.StartsWith("userPassword:", StringComparison.OrdinalIgnoreCase))
            return row + next[1..];

        // The rest of a wrapped hash is a bare word that is no hash itself, after a row whose own hash is missing or oddly short.
        var mayBeWrapped = row.Length >= 40 && BareWord().IsMatch(next) && !HashFormats.Find(next).Any() && !HasWholeHash(row);
        if (mayBeWrapped && HasWholeHash(row.TrimEnd() + next.Trim()))
        {
            contents.Normalised("wrapped lines");
            return row.TrimEnd() + next.Trim();
        }

        var lastQuote = row.LastIndexOf('"');
        var endsInQuotedCell = row.Count('"') % 2 == 1 && (lastQuote == 0 || row[lastQuote - 1] is ',' or ';' or '\t' or '|' or '"');
        return endsInQuotedCell ? $"{row} {next}" : null;
    }

    private static bool HasWholeHash(string row) =>
        HashFormats.Find(row).Any(hash => hash.Setting.DerivedBytes is 16 or 20 or 23 or 32 or 64);

    // TextReader.ReadLine has no limit, and would hold a file with no line breaks in memory whole.
    private static IEnumerable<string> Lines(TextReader reader)
    {
        var buffer = new char[4096];
        var line = new StringBuilder();
        for (var count = reader.Read(buffer); count > 0; count = reader.Read(buffer))
        {
            // A CRLF may lie across two blocks.
            if (buffer[count - 1] == '\r' && reader.Peek() == '\n')
                reader.Read();

            var pieces = new string(buffer, 0, count).Replace("\r\n", "\n", StringComparison.Ordinal).Split('\r', '\n');
            foreach (var piece in pieces[..^1])
            {
                yield return line.Append(piece).ToString();
                line.Clear();
            }

            if (line.Append(pieces[^1]).Length > Limits.ItemBytes)
                throw new InputException(LineTooLong);
        }

        if (line.Length > 0)
            yield return line.ToString();
    }

    private static string LineTooLong =>
        $"It has a line longer than {Format.Bytes(Limits.ItemBytes)}, which is the limit for a key, a token or one row of a table.";

    [GeneratedRegex("""^\s*(?>[A-Za-z0-9+/.$=]{1,80})["']*\s*$""")]
    private static partial Regex BareWord();
}

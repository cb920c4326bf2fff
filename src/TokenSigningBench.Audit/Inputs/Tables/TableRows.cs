using System.Text.RegularExpressions;
using TokenSigningBench.Audit.Inputs.Hashes;

namespace TokenSigningBench.Audit.Inputs.Tables;

internal sealed record TableRow(long Line, string Text);

/// <summary>
/// Splits text into rows: lines, joined again where a quoted cell, LDIF's folding or a mail program broke them.
/// CsvHelper needs one dialect with sound quoting, and these may be LDIF or a database client's screen.
/// </summary>
internal static partial class TableRows
{
    // A stray quote must not swallow the rest of the table.
    private const int MostJoined = 20;

    // Enough for the largest key with its certificates.
    private const int MostLinesOfKey = 500;

    public static IEnumerable<TableRow> Read(IEnumerable<string> lines, InputContents contents)
    {
        var number = 0L;
        TableRow? row = null;
        foreach (var line in lines)
        {
            number++;
            if (row is not null && Join(row.Text, line, number - row.Line, contents) is { } joined)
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

    private static string? Join(string row, string next, long linesSoFar, InputContents contents)
    {
        if (linesSoFar >= MostLinesOfKey)
            return null;
        if (next.StartsWith(' ') && FoldedAttribute().IsMatch(row))
            return row + next[1..];
        if (row.AsSpan().LastIndexOf("-----BEGIN") > row.AsSpan().LastIndexOf("-----END") && PemLine().IsMatch(next))
            return $"{row}\n{next}";
        if (linesSoFar >= MostJoined && !row.Contains("-----END", StringComparison.Ordinal))
            return null;

        // The rest of a wrapped hash is a bare word that is no hash itself, after a row whose own hash is missing or
        // oddly short.
        var mayBeWrapped =
            row.Length >= 40 && BareWord().IsMatch(next) && !HashFormats.Find(next).Any() && !HasWholeHash(row);
        if (mayBeWrapped && HasWholeHash(row.TrimEnd() + next.Trim()))
        {
            contents.Normalised("wrapped lines");
            return row.TrimEnd() + next.Trim();
        }

        var lastQuote = row.LastIndexOf('"');
        var endsInQuotedCell =
            row.Count('"') % 2 == 1 && (lastQuote == 0 || row[lastQuote - 1] is ',' or ';' or '\t' or '|' or '"');
        return endsInQuotedCell ? $"{row} {next}" : null;
    }

    private static bool HasWholeHash(string row) =>
        HashFormats.Find(row).Any(hash => hash.Setting.DerivedBytes is 16 or 20 or 23 or 32 or 64);

    [GeneratedRegex(@"^(?:userPassword:|[\w;-]+::)", RegexOptions.IgnoreCase)]
    private static partial Regex FoldedAttribute();

    [GeneratedRegex(@"^\s*(?:[A-Za-z0-9+/=]*\s*$|-----END|Proc-Type:|DEK-Info:)")]
    private static partial Regex PemLine();

    [GeneratedRegex("""^\s*(?>[A-Za-z0-9+/.$=]{1,80})["']*\s*$""")]
    private static partial Regex BareWord();
}

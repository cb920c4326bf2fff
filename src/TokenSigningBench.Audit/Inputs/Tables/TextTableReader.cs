using System.Text.RegularExpressions;
using TokenSigningBench.Audit.Inputs.JsonFiles;
using TokenSigningBench.Audit.Inputs.TextFiles;

namespace TokenSigningBench.Audit.Inputs.Tables;

/// <summary>CSV, TSV and what database clients print, with or without a header, in flat memory.</summary>
public sealed partial class TextTableReader : IInputFormat
{
    private const int MostTitleLines = 20;

    /// <summary>
    /// Other text with no header is first searched for keys and tokens, and what is left of it comes to
    /// <see cref="ReadLines"/>.
    /// </summary>
    public bool Recognises(InputStream input)
    {
        var lines = input
            .FirstText.Split(['\r', '\n'], StringSplitOptions.RemoveEmptyEntries)
            .Take(MostTitleLines)
            .ToList();
        if (JsonScanner.StartsLikeJson(input.FirstText))
            return CredentialCellsFirst().IsMatch(lines[0]);
        return lines.Exists(line => TableHeader.Of(line) is { Columns.Count: > 1 } || JsonCell().IsMatch(line));
    }

    public void Read(InputStream input, InputContents contents)
    {
        using var text = new StreamReader(input, bufferSize: 1 << 16);
        ReadLines(Lines.Read(text, contents), contents, row => RowReader.ReadItems(row, contents, input.Depth))
            .ReportUnread();
    }

    public static Table ReadLines(IEnumerable<string> lines, InputContents contents, Action<Row>? readItems = null)
    {
        var table = new Table(contents);
        TableHeader? header = null;
        var followsBreak = true;
        using var splitter = new Cells();
        foreach (var (line, text) in TableRows.Read(lines, contents))
        {
            // One file may have the results of several queries, each with its own header.
            if ((followsBreak || header is null || text == header.Text) && TableHeader.Of(text) is { } next)
            {
                if (header is null && table.Counted == 0)
                    table.ForgetUnread();
                (header, followsBreak) = (next, false);
                continue;
            }

            followsBreak = NotARow().IsMatch(text);
            var cells = splitter.Split(text, header?.Separator);
            var isPemAlone = text.StartsWith("-----BEGIN", StringComparison.Ordinal);
            var isTitle =
                header is null
                && table.Counted == 0
                && text.Contains(cells.Count == 1 ? " " : ", ", StringComparison.Ordinal);
            var row = new Row(header?.Columns ?? [], cells);
            readItems?.Invoke(row);
            table.Add(row, line, mayBeProse: followsBreak || YamlMember().IsMatch(text) || isPemAlone || isTitle);
        }

        return table;
    }

    // Blank lines, rules, comments, Excel's sep= line, and the footers of database clients.
    [GeneratedRegex(@"^[\s,;|+=:""'`\x1a-]*$|^\s*(?:#|--|//|```|sep=.$|\(?[0-9]+ rows?\b|Completion time)")]
    private static partial Regex NotARow();

    // In a YAML file of users, only the lines of the passwords are rows.
    [GeneratedRegex(@"^\s*(?:- )?(?:(?!.{0,20}(?:pass|hash))[\w.@'""-]+:(?:\s|$)|- \w)", RegexOptions.IgnoreCase)]
    private static partial Regex YamlMember();

    // JSON under CSV's quoting, or Keycloak's credential_data after another cell.
    [GeneratedRegex("""(?:^|[,;\t|])"\{""\w|[,;\t|] *"?\{\\?"hashIterations""")]
    private static partial Regex JsonCell();

    [GeneratedRegex("""^\s*"?\{[\\"]+(?:value|hashIterations)[\\"]+:.*\}"? *[,;\t|]""")]
    private static partial Regex CredentialCellsFirst();
}

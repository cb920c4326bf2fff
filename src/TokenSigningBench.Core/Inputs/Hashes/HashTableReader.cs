using System.Text;
using System.Text.RegularExpressions;
using TokenSigningBench.Core.Inputs.TextFiles;

namespace TokenSigningBench.Core.Inputs.Hashes;

/// <summary>Counts the hashes of a table by setting, in flat memory, and the rows that have none.</summary>
internal sealed partial class HashTableReader : IInputFormat
{
    public bool Recognises(InputStream input) => true;

    public void Read(InputStream input, InputContents contents)
    {
        using var text = new StreamReader(input, bufferSize: 1 << 16);
        Read(text, contents, countUnread: true);
    }

    public static void Read(TextReader reader, InputContents contents, bool countUnread)
    {
        string? header = null;
        var (anyHash, isLdif) = (false, false);
        bool IsRow(string text) => text != header && !NotARow().IsMatch(text) && (anyHash || header is not null || !text.Contains(' '));

        foreach (var (line, text) in TableRows.Read(reader, contents))
        {
            var ldifValue = LdifPassword().Match(text);
            isLdif |= text.StartsWith("dn:", StringComparison.Ordinal);
            var row = ldifValue.Groups[1].Success ? Encoding.UTF8.GetString(Base64Text.Decode(ldifValue.Groups[1].Value) ?? []) : text;
            if (HashFormats.Count(Escapes.Undo(row, contents), contents))
            {
                anyHash = true;
            }
            else if (!anyHash && !isLdif && Header().IsMatch(text))
            {
                // What stood above the header was a title.
                header = text;
                contents.ForgetUnread();
            }
            else if (countUnread && (isLdif ? ldifValue.Success : IsRow(text)))
            {
                contents.AddUnread(line);
            }
        }

        // Text with no header and no hash was never a table.
        if (!anyHash && header is null && !isLdif)
            contents.ForgetUnread();
    }

    [GeneratedRegex(@"^userPassword:(?::\s*(\S+))?", RegexOptions.IgnoreCase)]
    private static partial Regex LdifPassword();

    [GeneratedRegex(
        @"(?:^|[,;\t|""]| {2})\s{0,80}(?:[a-z]{1,20}[ _.]?)?(?:password|passwd|hash)(?:[ _]?[a-z]{1,10})?\s{0,200}(?:$|[,;\t|""]| {2})",
        RegexOptions.IgnoreCase
    )]
    private static partial Regex Header();

    // Blank lines, rules, comments, Excel's sep= line, and the footers of database clients.
    [GeneratedRegex(@"^[\s,;|+=:""'`\x1a-]*$|^\s*(?:#|--|//|```|sep=.$|\(?[0-9]+ rows?\b|Completion time)")]
    private static partial Regex NotARow();
}

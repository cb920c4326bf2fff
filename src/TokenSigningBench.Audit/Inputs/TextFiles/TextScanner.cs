using System.Text.RegularExpressions;
using TokenSigningBench.Audit.Inputs.Der;
using TokenSigningBench.Audit.Inputs.Hashes;
using TokenSigningBench.Audit.Inputs.JsonFiles;
using TokenSigningBench.Audit.Inputs.Tables;

namespace TokenSigningBench.Audit.Inputs.TextFiles;

/// <summary>
/// Finds keys, tokens and hashes in text, whatever surrounds them. Each reader blanks what it has read, so that nothing
/// counts twice.
/// </summary>
public sealed partial class TextScanner : IInputFormat
{
    public const string CrLf = "CRLF line ends";

    // A key in JSON in base64 in YAML is three deep.
    private const int DeepestNesting = 4;

    public bool Recognises(InputStream input) => true;

    public void Read(InputStream input, InputContents contents)
    {
        if (input.IsSmall && string.IsNullOrWhiteSpace(input.PeekText().ReadToEnd().TrimEnd('\0')))
            throw new InputException("It is empty. Export it again.");

        var lines = TextBlocks.Read(input).SelectMany(block => ScanItems(block, contents, input.Depth).Split('\n'));
        var table = TextTableReader.ReadLines(lines, contents);

        // Beside a key or a token, one hash does not make a table of the words around it.
        var holdsMore =
            contents.Keys.Any()
            || contents.Tokens.Count > 0
            || contents.HasError
            || contents.Realms.Count > 0
            || contents.Hashes.Values.Sum() > table.Counted;
        if (input.Depth == 0 && (table.Counted > 1 || !holdsMore))
            table.ReportUnread();
    }

    /// <summary>Reads a string that stood inside something else, so that its lines are not the file's.</summary>
    public static void Scan(string text, InputContents contents, int depth) =>
        TextTableReader.ReadLines(ScanItems(text, contents, depth).Split('\n'), contents);

    /// <summary>Reads the JSON, keys and tokens, and returns the rest, in which to look for hashes.</summary>
    public static string ScanItems(string text, InputContents contents, int depth)
    {
        if (depth > DeepestNesting)
            return "";
        if (text.Contains('\r'))
            contents.Normalised(CrLf);

        var rest = JsonScanner.ScanEmbedded(text.ReplaceLineEndings("\n"), contents, depth);
        var unescaped = Escapes.Undo(rest, contents).ReplaceLineEndings("\n");
        var left = unescaped == rest ? rest : JsonScanner.ScanEmbedded(unescaped, contents, depth + 1);
        left = PemReader.Scan(left, contents);
        left = XmlKeyReader.Scan(left, contents);
        left = JwtReader.Scan(left, contents);
        left = Base64Blob()
            .Replace(left, blob => ReadBase64(blob.Value, contents, depth) ? Blank(blob.ValueSpan) : blob.Value);
        OpenSslTextReader.Scan(left, contents);

        // Where undoing the escapes made new lines, a table is read as it was saved, so that its line numbers are
        // right.
        var isShiftedTable =
            depth == 0
            && rest.Contains('\n')
            && left.Count('\n') != rest.Count('\n')
            && HashFormats.Find(left).Skip(1).Any();
        return isShiftedTable ? rest : left;
    }

    /// <summary>What is left in place of a part that was read: only its line breaks.</summary>
    public static string Blank(ReadOnlySpan<char> part) => " " + new string('\n', part.Count('\n'));

    // Returns whether it held anything. Each line may go on, start another blob, or be a word: a DER value says how
    // long it is.
    private static bool ReadBase64(string lines, InputContents contents, int depth)
    {
        var joined = string.Concat(lines.Split());
        var start = 0;
        while (start + 60 <= joined.Length && Base64Text.Decode(joined.Substring(start, 12)) is { } head)
        {
            var declaredCharacters = ((DerReader.DeclaredLength(head) * 4) + 2) / 3;
            var length = (int)Math.Min(declaredCharacters ?? long.MaxValue, joined.Length - start);

            // One character over a group of four stands for no byte.
            var bytes = Base64Text.Decode(joined.Substring(start, length % 4 == 1 ? length - 1 : length));
            if (bytes is null || !(DerReader.IsDer(bytes) || (start == 0 && bytes is not [0x30, ..])))
                break;

            contents.Normalised("base64");
            contents.Try(() =>
                InputReader.Read(new(new MemoryStream(bytes), CancellationToken.None) { Depth = depth + 1 }, contents)
            );
            start += length;
        }

        return start > 0;
    }

    // Base64 that begins as DER, PEM, a JKS, or a JSON object does.
    [GeneratedRegex(
        @"(?<![A-Za-z0-9+/])(?:MI[A-Q]|M[C-H][A-Za-z0-9]|LS0tLS1CRUdJT|QmFnIEF0dHJp|/u3\+7Q|eyJ|ewog|ew0K)(?>[A-Za-z0-9+/]{36,})(?>(?:[ \t]*\n[ \t]*[A-Za-z0-9+/]+(?=[=""'`<,;&]|[ \t]*(?:\n|\z)))*)={0,2}"
    )]
    private static partial Regex Base64Blob();
}

using System.Text.RegularExpressions;
using TokenSigningBench.Core.Inputs.Der;
using TokenSigningBench.Core.Inputs.Hashes;
using TokenSigningBench.Core.Inputs.JsonFiles;

namespace TokenSigningBench.Core.Inputs.TextFiles;

/// <summary>
/// Finds keys, tokens and hashes in text, whatever surrounds them. Each reader blanks what it has read, so that nothing counts
/// twice.
/// </summary>
internal static partial class TextScanner
{
    // A key in JSON in base64 in YAML is three deep.
    private const int DeepestNesting = 4;

    /// <param name="isWholeInput">False for a string inside something else, whose lines are not the file's.</param>
    public static void Scan(string text, InputContents contents, int depth, bool isWholeInput)
    {
        if (depth > DeepestNesting)
            return;
        if (text.Contains('\r'))
            contents.Normalised("CRLF line ends");

        var rest = JsonScanner.ScanEmbedded(text.ReplaceLineEndings("\n"), contents, depth);
        var unescaped = Escapes.Undo(rest, contents).ReplaceLineEndings("\n");
        var left = unescaped == rest ? rest : JsonScanner.ScanEmbedded(unescaped, contents, depth + 1);
        left = ScanBase64(JwtReader.Scan(PemReader.Scan(left, contents), contents), contents, depth);

        // A table is read as it was saved, so that its line numbers are right.
        var isTable =
            isWholeInput && ((contents.IsEmpty && !contents.HasError) || (left.Contains('\n') && HashFormats.Find(left).Skip(1).Any()));
        using var lines = new StringReader(isTable ? rest : left);
        HashTableReader.Read(lines, contents, countUnread: isTable);
    }

    /// <summary>What is left in place of a part that was read: only its line breaks.</summary>
    public static string Blank(ReadOnlySpan<char> part) => " " + new string('\n', part.Count('\n'));

    private static string ScanBase64(string text, InputContents contents, int depth) =>
        Base64Blob()
            .Replace(
                text,
                match =>
                {
                    // The next line may be another blob, or a word. A DER value says how long it is; other content ends at its padding.
                    var joined = string.Concat(match.Value.Split((char[]?)null));
                    var found = false;
                    var start = 0;
                    while (start + 60 <= joined.Length && Base64Text.Decode(joined[start..(start + 12)]) is { } head)
                    {
                        var isDer = head is [0x30, 0x80, ..] || DerReader.DeclaredLength(head) is not null;
                        var length = DerReader.DeclaredLength(head) is { } bytes
                            ? (int)Math.Min(((bytes * 4) + 2) / 3, joined.Length - start)
                            : joined.Length - start;
                        if (
                            Base64Text.Decode(joined.Substring(start, length % 4 == 1 ? length - 1 : length)) is not { } content
                            || (isDer ? !DerReader.Recognises(content) : start > 0 || content[0] == '0')
                        )
                        {
                            break;
                        }

                        found = true;
                        contents.Normalised("base64");
                        contents.Try(() => InputReader.ReadSmall(content, contents, depth + 1));
                        start += length;
                    }

                    return found ? Blank(match.ValueSpan) : match.Value;
                }
            );

    // Base64 that begins as DER, PEM, a JKS, or a JSON object does.
    [GeneratedRegex(
        @"(?<![A-Za-z0-9+/])(?:MI[A-Q]|M[C-H][A-Za-z0-9]|LS0tLS1CRUdJT|QmFnIEF0dHJp|/u3\+7Q|eyJ|ewog|ew0K)(?>[A-Za-z0-9+/]{36,})(?>(?:[ \t]*\n[ \t]*[A-Za-z0-9+/]+(?=[=""'`<,;&]|[ \t]*(?:\n|\z)))*)={0,2}"
    )]
    private static partial Regex Base64Blob();
}

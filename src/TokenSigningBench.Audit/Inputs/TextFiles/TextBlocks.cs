using System.Text.RegularExpressions;

namespace TokenSigningBench.Audit.Inputs.TextFiles;

/// <summary>
/// Cuts text of any size into blocks that fit in memory, between lines and not inside a key or a token.
/// </summary>
internal static partial class TextBlocks
{
    // Longer than any key or token.
    private const int Margin = 1 << 16;

    /// <summary>Each block but the last is given without its final line break.</summary>
    public static IEnumerable<string> Read(InputStream input)
    {
        using var reader = new StreamReader(input);
        var buffer = new char[input.Head.Length + 1];
        var length = reader.ReadBlock(buffer);
        while (length == buffer.Length)
        {
            var (end, next) = Cut(buffer);
            yield return new(buffer, 0, end);
            buffer.AsSpan(next).CopyTo(buffer);
            length -= next;
            length += reader.ReadBlock(buffer.AsSpan(length));
        }

        // Zero bytes at the end are padding, or a C string's terminator.
        yield return new string(buffer, 0, length).TrimEnd('\0');
    }

    private static (int End, int Next) Cut(ReadOnlySpan<char> text)
    {
        // The last character may be the first half of a CRLF.
        var lineBreak = text[..^1].LastIndexOfAny('\r', '\n');
        if (lineBreak <= 0)
            throw new InputException(Limits.LineTooLong);

        var from = Math.Max(1, lineBreak - Margin);
        foreach (var start in ItemStart().EnumerateMatches(text[from..]))
            lineBreak = from + start.Index;

        var block = text[..lineBreak];
        if (block.LastIndexOf("-----BEGIN") > block.LastIndexOf("-----END"))
            throw new InputException(Limits.ItemTooLarge);
        if (JsonMember().IsMatch(text[from..lineBreak]))
        {
            throw new InputException(
                $"{Limits.LargerThan(Limits.ItemBytes, "text with JSON in it")} Give the JSON in a file of its own."
            );
        }

        var isCrBeforeLf = text[lineBreak..].StartsWith("\r\n");
        return (
            block.EndsWith('\r') && text[lineBreak] == '\n' ? lineBreak - 1 : lineBreak,
            lineBreak + (isCrBeforeLf ? 2 : 1)
        );
    }

    [GeneratedRegex(@"\n(?=[^\n]{0,200}-----BEGIN|eyJ[a-z0-9]|[\[{]|Certificate:)")]
    private static partial Regex ItemStart();

    // The text ends inside indented JSON.
    [GeneratedRegex("""\n[ \t]+(?:"[^"\n]*": .*|[\]\[{}],?\r?)\z""")]
    private static partial Regex JsonMember();
}

namespace TokenSigningBench.Core.Inputs.Tables;

/// <summary>
/// Splits a line into cells. CsvHelper needs sound quoting, and database clients print JSON unquoted, with the separator inside it.
/// </summary>
internal static class Cells
{
    /// <summary>For a line whose separator no header has shown.</summary>
    public const string AnySeparator = "\t,;|";

    /// <param name="separators">Any one of these ends a cell. A space stands for a run of them.</param>
    public static List<string> Split(ReadOnlySpan<char> line, string separators)
    {
        List<string> cells = [];
        while (true)
        {
            line = line.TrimStart(' ');
            var enclosed = line switch
            {
                ['"', ..] => QuotedLength(line),
                ['{', '"', ..] or ['[', '"', ..] => JsonLength(line),
                _ => 0,
            };
            var end = line[enclosed..].IndexOfAny(separators);
            cells.Add(Unquote(end < 0 ? line : line[..(enclosed + end)]));
            if (end < 0)
                return cells;
            line = line[(enclosed + end + 1)..];
        }
    }

    private static string Unquote(ReadOnlySpan<char> cell) =>
        cell.Trim() switch
        {
            ['"', .. var inner, '"'] => inner
                .ToString()
                .Replace(inner.StartsWith("{\\\"") ? "\\\"" : "\"\"", "\"", StringComparison.Ordinal),
            ['\'', .. var inner, '\''] => inner.ToString(),
            var bare => bare.ToString(),
        };

    // A quote inside is doubled (RFC 4180), or follows a backslash (MySQL). Some exports wrap JSON and escape nothing.
    private static int QuotedLength(ReadOnlySpan<char> text)
    {
        if (text is ['"', '{' or '[', '"' or '\\', ..])
            return 1 + JsonLength(text[1..]);

        var isOpen = false;
        for (var i = 0; i < text.Length; i++)
        {
            isOpen ^= text[i] == '"';
            if (!isOpen && text[i] != '"')
                return i;
        }

        return isOpen ? 0 : text.Length;
    }

    // Its quotes may be escaped in any way, so only brackets are counted.
    private static int JsonLength(ReadOnlySpan<char> text)
    {
        var depth = 0;
        for (var i = 0; i < text.Length; i++)
        {
            if (text[i] is '{' or '[')
                depth++;
            else if (text[i] is '}' or ']' && --depth == 0)
                return i + 1;
        }

        return text.Length;
    }
}

using System.Text;
using TokenSigningBench.Core.Servers;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Inputs.Hashes;

/// <summary>Splits text into rows: lines, joined again where a quoted cell, LDIF's folding or a mail program broke them.</summary>
internal static class TableRows
{
    // A stray quote must not swallow the rest of the table.
    private const int MostJoined = 20;

    private static readonly System.Buffers.SearchValues<char> HashLetters = System.Buffers.SearchValues.Create(
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/.$="
    );

    public static IEnumerable<(long Line, string Text)> Read(TextReader reader, InputContents contents)
    {
        var (number, start, row) = (0L, 0L, (string?)null);
        foreach (var line in Lines(reader))
        {
            number++;
            if (row is not null && number - start < MostJoined && Join(row, line, contents) is { } joined)
            {
                row = joined;
                continue;
            }

            if (row is not null)
                yield return (start, row);
            (start, row) = (number, line);
        }

        if (row is not null)
            yield return (start, row);
    }

    private static string? Join(string row, string next, InputContents contents)
    {
        if (next.StartsWith(' ') && row.StartsWith("userPassword:", StringComparison.OrdinalIgnoreCase))
            return row + next[1..];

        // The rest of a wrapped hash is a bare word that is no hash itself, after a row whose own hash is missing or oddly short.
        var word = next.AsSpan().Trim().TrimEnd("\"'");
        if (
            row.Length >= 40
            && word.Length is > 0 and <= 80
            && !word.ContainsAnyExcept(HashLetters)
            && !HashFormats.Find(next).Any()
            && !HashFormats.Find(row).Any(IsUsual)
            && row.TrimEnd() + next.Trim() is var whole
            && HashFormats.Find(whole).Any(IsUsual)
        )
        {
            contents.Normalised("wrapped lines");
            return whole;
        }

        return
            row.AsSpan().Count('"') % 2 == 1
            && row.LastIndexOf('"') is var quote
            && (quote == 0 || row[quote - 1] is ',' or ';' or '\t' or '|' or '"')
            ? $"{row} {next}"
            : null;
    }

    private static bool IsUsual((Passwords.HashSetting Setting, int End, ServerClue? Clue) found) =>
        found.Setting.DerivedBytes is 16 or 20 or 23 or 32 or 64;

    // ReadLine would hold a file with no line breaks in memory whole.
    private static IEnumerable<string> Lines(TextReader reader)
    {
        var (buffer, line, afterReturn) = (new char[1 << 12], new StringBuilder(), false);
        while (reader.Read(buffer) is > 0 and var count)
        {
            var start = 0;
            while (start < count)
            {
                var length = buffer.AsSpan(start, count - start).IndexOfAny('\r', '\n');
                line.Append(buffer, start, length < 0 ? count - start : length);
                if (line.Length > Limits.ItemBytes)
                {
                    throw new InputException(
                        $"It has a line longer than {Format.Bytes(Limits.ItemBytes)}, "
                            + "which is the limit for a key, a token or one row of a table."
                    );
                }
                if (length < 0)
                    break;

                var isReturn = buffer[start + length] == '\r';
                if (isReturn || !afterReturn || line.Length > 0)
                    yield return line.ToString();
                (start, afterReturn, line.Length) = (start + length + 1, isReturn, 0);
            }
        }

        if (line.Length > 0)
            yield return line.ToString();
    }
}

using System.Text;

namespace TokenSigningBench.Audit.Inputs.TextFiles;

/// <summary>TextReader.ReadLine has no limit, and would hold a file with no line breaks in memory whole.</summary>
public static class Lines
{
    /// <param name="skip">
    /// If given, it is told of each line that is too long, which is then empty. NUL bytes, as a crash leaves in a log,
    /// are dropped too.
    /// </param>
    public static IEnumerable<string> Read(TextReader reader, InputContents? contents, Action? skip = null)
    {
        var buffer = new char[16_384];
        var begun = new StringBuilder();
        var (previous, isTooLong) = ('\0', false);
        for (var count = reader.Read(buffer); count > 0; count = reader.Read(buffer))
        {
            if (skip is not null && buffer.AsSpan(0, count).Contains('\0'))
                count = DropNuls(buffer.AsSpan(0, count));
            if (buffer.AsSpan(0, count).Contains('\r'))
                contents?.Normalised(TextScanner.CrLf);

            var start = 0;
            while (buffer.AsSpan(start..count).IndexOfAny('\r', '\n') is >= 0 and var length)
            {
                var endsCrLf = length == 0 && previous == '\r' && buffer[start] == '\n';
                if (!endsCrLf)
                {
                    yield return isTooLong ? ""
                    : begun.Length == 0 ? new(buffer, start, length)
                    : begun.Append(buffer, start, length).ToString();
                }
                begun.Clear();
                (previous, isTooLong) = (buffer[start + length], false);
                start += length + 1;
            }

            previous = count > 0 ? buffer[count - 1] : previous;
            if (!isTooLong && begun.Append(buffer, start, count - start).Length > Limits.ItemBytes)
            {
                (skip ?? throw new InputException(Limits.LineTooLong))();
                isTooLong = true;
            }
        }

        if (begun.Length > 0 && !isTooLong)
            yield return begun.ToString();
    }

    private static int DropNuls(Span<char> text)
    {
        var kept = text.ToString().Replace("\0", "", StringComparison.Ordinal);
        kept.CopyTo(text);
        return kept.Length;
    }
}

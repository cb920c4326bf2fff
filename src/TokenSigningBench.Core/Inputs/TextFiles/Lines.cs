using System.Text;

namespace TokenSigningBench.Core.Inputs.TextFiles;

/// <summary>TextReader.ReadLine has no limit, and would hold a file with no line breaks in memory whole.</summary>
internal static class Lines
{
    public static IEnumerable<string> Read(TextReader reader, InputContents contents)
    {
        var buffer = new char[16_384];
        var begun = new StringBuilder();
        var previous = '\0';
        for (var count = reader.Read(buffer); count > 0; count = reader.Read(buffer))
        {
            if (buffer.AsSpan(0, count).Contains('\r'))
                contents.Normalised(TextScanner.CrLf);

            var start = 0;
            while (buffer.AsSpan(start..count).IndexOfAny('\r', '\n') is >= 0 and var length)
            {
                var endsCrLf = length == 0 && previous == '\r' && buffer[start] == '\n';
                if (!endsCrLf)
                    yield return begun.Length == 0 ? new(buffer, start, length) : begun.Append(buffer, start, length).ToString();
                begun.Clear();
                previous = buffer[start + length];
                start += length + 1;
            }

            previous = buffer[count - 1];
            if (begun.Append(buffer, start, count - start).Length > Limits.ItemBytes)
                throw new InputException(Limits.LineTooLong);
        }

        if (begun.Length > 0)
            yield return begun.ToString();
    }
}

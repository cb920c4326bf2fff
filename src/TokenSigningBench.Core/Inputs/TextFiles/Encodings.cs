using System.Text;

namespace TokenSigningBench.Core.Inputs.TextFiles;

internal static class Encodings
{
    // UTF-32 comes first, as its little-endian mark begins with UTF-16's.
    private static readonly (Encoding Encoding, string Name)[] Marked =
    [
        (Encoding.UTF32, "UTF-32"),
        (new UTF32Encoding(bigEndian: true, byteOrderMark: true), "UTF-32"),
        (Encoding.Unicode, "UTF-16"),
        (Encoding.BigEndianUnicode, "UTF-16"),
        (Encoding.UTF8, "a byte order mark"),
    ];

    /// <summary>
    /// The text's encoding and the length of its byte order mark. Everything that we look for is ASCII,
    /// so a legacy code page read as UTF-8 spoils only names.
    /// </summary>
    public static (Encoding Encoding, int MarkBytes) Detect(ReadOnlySpan<byte> start, InputContents contents)
    {
        foreach (var (encoding, name) in Marked)
        {
            if (start.StartsWith(encoding.Preamble))
            {
                contents.Normalised(name);
                return (encoding, encoding.Preamble.Length);
            }
        }

        var unmarked = start switch
        {
            [not 0, 0, not 0, 0, ..] => Encoding.Unicode,
            [0, not 0, 0, not 0, ..] => Encoding.BigEndianUnicode,
            _ => null,
        };
        if (unmarked is not null)
            contents.Normalised("UTF-16");
        return (unmarked ?? Encoding.UTF8, 0);
    }
}

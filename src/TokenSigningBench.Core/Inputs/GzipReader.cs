using System.IO.Compression;

namespace TokenSigningBench.Core.Inputs;

/// <summary>Unpacks a rotated log or an export as it is read.</summary>
/// <param name="formats">GZipStream ends quietly where a file is cut off, so only formats of which a part is of use.</param>
internal sealed class GzipReader(IReadOnlyList<IInputFormat> formats) : IInputFormat
{
    public const string Unpack = "It is an archive or a spreadsheet workbook. Unpack it, or save it as CSV.";

    public bool Recognises(InputStream input) => input.Head is [0x1F, 0x8B, ..];

    public void Read(InputStream input, InputContents contents)
    {
        try
        {
            using var gzip = new GZipStream(input, CompressionMode.Decompress);
            var unpacked = new InputStream(gzip, input.Cancellation);
            var format = formats.FirstOrDefault(format => format.Recognises(unpacked)) ?? throw new InputException(Unpack);
            format.Read(unpacked, contents);
        }
        catch (InvalidDataException)
        {
            throw new InputException("It is a damaged gzip archive. Copy it again.");
        }
    }
}

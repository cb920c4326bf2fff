using System.IO.Compression;
using TokenSigningBench.Common.Files;

namespace TokenSigningBench.Audit.Inputs;

/// <summary>Unpacks a rotated log or an export as it is read.</summary>
/// <param name="formats">Only those of which a part is of use, as the file may be cut off.</param>
internal sealed class GzipReader(IReadOnlyList<IInputFormat> formats) : IInputFormat
{
    public const string Unpack = "It is an archive or a spreadsheet workbook. Unpack it, or save it as CSV.";

    public bool Recognises(InputStream input) => input.Head is [0x1F, 0x8B, ..];

    public void Read(InputStream input, InputContents contents)
    {
        using var gzip = new GZipStream(input, CompressionMode.Decompress);
        using var readable = new UpToDamage(gzip);
        var unpacked = new InputStream(readable, input.Cancellation) { IsCutOff = () => readable.IsDamaged };
        var format = formats.FirstOrDefault(format => format.Recognises(unpacked));
        (
            format
            ?? throw new InputException(readable.IsDamaged ? "It is a damaged gzip archive. Copy it again." : Unpack)
        ).Read(unpacked, contents);
    }

    // GZipStream reports a missing end only under the switch System.IO.Compression.UseStrictValidation, which the build
    // sets.
    private sealed class UpToDamage(Stream gzip) : ForwardStream
    {
        public bool IsDamaged { get; private set; }

        public override int Read(byte[] buffer, int offset, int count)
        {
            try
            {
                return IsDamaged ? 0 : gzip.Read(buffer, offset, count);
            }
            catch (InvalidDataException)
            {
                IsDamaged = true;
                return 0;
            }
        }
    }
}

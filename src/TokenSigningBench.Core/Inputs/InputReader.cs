using System.Text;
using TokenSigningBench.Core.Inputs.Der;
using TokenSigningBench.Core.Inputs.Hashes;
using TokenSigningBench.Core.Inputs.JsonFiles;
using TokenSigningBench.Core.Inputs.TextFiles;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Inputs;

/// <summary>Recognises an input by its content, never by its name, and hands it to its reader.</summary>
public static class InputReader
{
    public static Setup Read(IEnumerable<InputSource> sources, PasswordSource passwords, CancellationToken cancellation) =>
        Setup.Of([.. sources.Select(source => Read(source, passwords, cancellation))]);

    public static InputContents Read(InputSource source, PasswordSource passwords, CancellationToken cancellation)
    {
        var contents = new InputContents(source.Name, passwords);
        try
        {
            using var stream = source.Open();
            using var input = new PeekedStream(stream, cancellation);
            Read(input, contents);
        }
        catch (Exception error) when (error is InputException or IOException or UnauthorizedAccessException)
        {
            // Half a table would give counts that look whole.
            contents = new(source.Name, passwords);
            contents.Fail(error.Message);
        }

        if (contents.IsEmpty)
        {
            contents.Fail(
                contents.UnreadRows > 0
                    ? $"None of its {Format.Count(contents.UnreadRows, "row")} holds a password hash in a known format. "
                        + "See docs/diagnose.md for the formats."
                    : "It holds no key, certificate, token, password hash or Keycloak realm. See docs/diagnose.md for the formats."
            );
        }

        return contents;
    }

    /// <summary>Reads bytes that were found inside something else.</summary>
    internal static void ReadSmall(byte[] bytes, InputContents contents, int depth)
    {
        if (DerReader.Recognises(bytes))
        {
            DerReader.Read(bytes, contents);
            return;
        }

        RefuseKnownBinary(bytes);
        var (encoding, mark) = Encodings.Detect(bytes, contents);
        var text = encoding.GetString(bytes.AsSpan(mark)).Replace("\0", "", StringComparison.Ordinal);
        if (string.IsNullOrWhiteSpace(text))
            throw new InputException("It is empty. Export it again.");
        TextScanner.Scan(text, contents, depth, isWholeInput: depth == 0);
    }

    private static void Read(PeekedStream input, InputContents contents)
    {
        if (input.IsWhole)
        {
            ReadSmall(input.Head.ToArray(), contents, depth: 0);
            return;
        }

        RefuseKnownBinary(input.Head.Span);
        var (encoding, mark) = Encodings.Detect(input.Head.Span, contents);
        var start = encoding.GetString(input.Head.Span.Slice(mark, 4096));
        if (DerReader.Recognises(input.Head.Span) || start.Contains("-----BEGIN", StringComparison.Ordinal))
        {
            throw new InputException(
                $"It is larger than {Format.Bytes(Limits.ItemBytes)}, which is the limit for a key, certificate or token."
            );
        }

        input.ReadExactly(new byte[mark]);
        if (JsonScanner.StartsLikeJson(start))
        {
            using var utf8 =
                encoding.CodePage == Encoding.UTF8.CodePage ? input : Encoding.CreateTranscodingStream(input, encoding, Encoding.UTF8);
            JsonScanner.Scan(utf8, contents, depth: 0);
        }
        else
        {
            using var lines = new StreamReader(input, encoding, detectEncodingFromByteOrderMarks: false, bufferSize: 1 << 16);
            HashTableReader.Read(lines, contents);
        }
    }

    private static void RefuseKnownBinary(ReadOnlySpan<byte> start)
    {
        if (start is [0xFE, 0xED, 0xFE, 0xED, ..] or [0xCE, 0xCE, 0xCE, 0xCE, ..])
        {
            throw new InputException(
                "It is a Java keystore. Convert it first: "
                    + "keytool -importkeystore -srckeystore FILE -destkeystore FILE.p12 -deststoretype PKCS12"
            );
        }
        if (start is [0x1F, 0x8B, ..] or [(byte)'P', (byte)'K', 3, 4, ..])
            throw new InputException("It is an archive or a spreadsheet workbook. Unpack it, or save it as CSV.");
    }
}

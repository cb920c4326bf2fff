using TokenSigningBench.Core.Inputs.Der;
using TokenSigningBench.Core.Inputs.Exports;
using TokenSigningBench.Core.Inputs.Hashes;
using TokenSigningBench.Core.Inputs.JsonFiles;
using TokenSigningBench.Core.Inputs.Logs;
using TokenSigningBench.Core.Inputs.TextFiles;

namespace TokenSigningBench.Core.Inputs;

internal interface IInputFormat
{
    /// <summary>Decides by <see cref="InputStream.Head"/> or <see cref="InputStream.FirstText"/>, and reads nothing.</summary>
    bool Recognises(InputStream input);

    /// <summary>Adds what the input holds. An <see cref="InputException"/> discards all that was added.</summary>
    void Read(InputStream input, InputContents contents);
}

/// <summary>The catalogue of input formats. The first that recognises an input reads it.</summary>
internal static class InputFormats
{
    // What a server or a browser recorded, which may be gzipped.
    private static readonly IInputFormat[] Recordings = [new ExportReader(), new LogReader()];

    public static IReadOnlyList<IInputFormat> All { get; } =
    [
        new DerReader(),
        new Refusal(
            input => input.Head is [0xFE, 0xED, 0xFE, 0xED, ..] or [0xCE, 0xCE, 0xCE, 0xCE, ..],
            "It is a Java keystore. Convert it first: "
                + "keytool -importkeystore -srckeystore FILE -destkeystore FILE.p12 -deststoretype PKCS12"
        ),
        new GzipReader(Recordings),
        new Refusal(input => input.Head is [(byte)'P', (byte)'K', 3, 4, ..], GzipReader.Unpack),
        .. Recordings,
        // A new format goes above this line: TextScanner takes any small input, and the rest share the large ones.
        new TextScanner(),
        new Refusal(input => input.FirstText.Contains("-----BEGIN", StringComparison.Ordinal), Limits.ItemTooLarge),
        new JsonScanner(),
        new HashTableReader(),
    ];

    private sealed class Refusal(Func<InputStream, bool> recognises, string advice) : IInputFormat
    {
        public bool Recognises(InputStream input) => recognises(input);

        public void Read(InputStream input, InputContents contents) => throw new InputException(advice);
    }
}

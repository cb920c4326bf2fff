using TokenSigningBench.Audit.Inputs.Der;
using TokenSigningBench.Audit.Inputs.JsonFiles;
using TokenSigningBench.Audit.Inputs.Tables;
using TokenSigningBench.Audit.Inputs.TextFiles;

namespace TokenSigningBench.Audit.Inputs;

public interface IInputFormat
{
    /// <summary>
    /// Decides by <see cref="InputStream.Head"/> or <see cref="InputStream.FirstText"/>, and reads nothing.
    /// </summary>
    bool Recognises(InputStream input);

    /// <summary>Adds what the input holds. An <see cref="InputException"/> discards all that was added.</summary>
    void Read(InputStream input, InputContents contents);
}

/// <summary>The catalogue of input formats. The first that recognises an input reads it.</summary>
internal static class InputFormats
{
    /// <param name="recordings">The readers of what a server or a browser recorded, which may be gzipped.</param>
    public static IReadOnlyList<IInputFormat> With(IReadOnlyList<IInputFormat> recordings) =>
        [
            new DerReader(),
            new Refusal(
                input => input.Head is [0xFE, 0xED, 0xFE, 0xED, ..] or [0xCE, 0xCE, 0xCE, 0xCE, ..],
                "It is a Java keystore. Convert it first: "
                    + "keytool -importkeystore -srckeystore FILE -destkeystore FILE.p12 -deststoretype PKCS12"
            ),
            new SqliteReader(),
            new Refusal(
                SqliteReader.IsCompanion,
                "It is a SQLite database's journal, which is read when the database is. Give that."
            ),
            new GzipReader(recordings),
            new Refusal(input => input.Head is [(byte)'P', (byte)'K', 3, 4, ..], GzipReader.Unpack),
            .. recordings,
            new YamlReader(),
            new SqlDumpReader(),
            new LdifReader(),
            new TextTableReader(),
            new JsonScanner(),
            // A new format goes above this line: TextScanner takes any input.
            new TextScanner(),
        ];

    private sealed class Refusal(Func<InputStream, bool> recognises, string advice) : IInputFormat
    {
        public bool Recognises(InputStream input) => recognises(input);

        public void Read(InputStream input, InputContents contents) => throw new InputException(advice);
    }
}

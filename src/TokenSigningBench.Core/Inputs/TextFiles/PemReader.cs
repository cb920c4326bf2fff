using System.Text.RegularExpressions;
using TokenSigningBench.Core.Inputs.Der;

namespace TokenSigningBench.Core.Inputs.TextFiles;

/// <summary>
/// PEM blocks (RFC 7468), however they were indented, quoted or joined. The label is not trusted: the content says what it is.
/// </summary>
internal static partial class PemReader
{
    private static readonly string[] Irrelevant = ["PARAMETERS", "CRL"];

    public static string Scan(string text, InputContents contents) =>
        Block()
            .Replace(
                text,
                block =>
                {
                    var label = block.Groups["label"].Value.Trim();
                    if (!Irrelevant.Any(ending => label.EndsWith(ending, StringComparison.Ordinal)))
                        contents.Try(() => Read(label, block.Groups["body"].Value, block.Groups["end"].Success, contents));
                    return TextScanner.Blank(block.ValueSpan);
                }
            );

    private static void Read(string label, string body, bool hasEnd, InputContents contents)
    {
        if (
            label.Contains("OPENSSH", StringComparison.Ordinal)
            || label.Contains("PGP", StringComparison.Ordinal)
            || label.Contains("REQUEST", StringComparison.Ordinal)
        )
        {
            throw new InputException(
                "It is an SSH key, a PGP key or a certificate request, which no login server signs with. "
                    + "Give the certificate or its key."
            );
        }
        if (!hasEnd)
            throw new InputException("It is cut off: a PEM block has no END line. Copy it again, whole.");

        var encryption = DekInfo().Match(body);
        var wrapped = encryption.Success ? body[(encryption.Index + encryption.Length)..] : body;
        var bare = Decoration().Replace(wrapped, "");
        if (!wrapped.Contains('\n') || bare.Length != wrapped.Length - wrapped.AsSpan().Count('\n'))
            contents.Normalised("indented, quoted or joined PEM lines");

        var der = Base64Text.Decode(bare) ?? throw new InputException("It is damaged: a PEM block is not valid base64. Copy it again.");
        if (encryption.Success)
        {
            DerReader.ReadEncrypted(
                contents,
                password =>
                    PasswordCipher.DecryptPem(encryption.Groups[1].Value, Convert.FromHexString(encryption.Groups[2].Value), password, der)
            );
        }
        else
        {
            DerReader.Read(der, contents);
        }
    }

    // Word processors turn the hyphens into dashes.
    [GeneratedRegex(
        @"[-\u2013\u2014]{2,6} ?BEGIN[ +](?<label>[A-Z0-9 +]{1,40})[-\u2013\u2014]{2,6}(?<body>(?>(?:[^-\u2013\u2014]+|-(?![-\u2013\u2014]))*))(?<end>[-\u2013\u2014]{2,6} ?END[ +][A-Z0-9 +]{1,40}[-\u2013\u2014]*)?"
    )]
    private static partial Regex Block();

    [GeneratedRegex(@"DEK-Info: *([A-Z0-9-]{1,30}),((?:[0-9A-Fa-f]{16}){1,2})")]
    private static partial Regex DekInfo();

    // String concatenation in source code first, as its plus is also a base64 digit.
    [GeneratedRegex(@"""\s{0,80}\+\s{0,80}""|[\s""'>#,\\]")]
    private static partial Regex Decoration();
}

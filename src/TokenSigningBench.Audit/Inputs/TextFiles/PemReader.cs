using System.Text.RegularExpressions;
using TokenSigningBench.Audit.Inputs.Der;

namespace TokenSigningBench.Audit.Inputs.TextFiles;

/// <summary>
/// PEM blocks (RFC 7468), however they were indented, quoted or joined. The label is not trusted: the content says what
/// it is. PemEncoding finds only well-formed blocks, and none with a DEK-Info header.
/// </summary>
internal static partial class PemReader
{
    private static readonly string[] ForeignLabels = ["OPENSSH", "PGP", "REQUEST"];

    public static string Scan(string text, InputContents contents)
    {
        foreach (Match block in Block().Matches(text))
            contents.Try(() => Read(block, contents));
        return Block().Replace(text, block => TextScanner.Blank(block.ValueSpan));
    }

    private static void Read(Match block, InputContents contents)
    {
        var label = block.Groups["label"].Value.Trim();
        var body = block.Groups["body"].Value;
        if (label.EndsWith("PARAMETERS", StringComparison.Ordinal) || label.EndsWith("CRL", StringComparison.Ordinal))
            return;
        if (ForeignLabels.Any(label.Contains))
        {
            throw new InputException(
                "It is an SSH key, a PGP key or a certificate request, which no login server signs with. "
                    + "Give the certificate or its key."
            );
        }
        if (!block.Groups["end"].Success)
            throw new InputException("It is cut off: a PEM block has no END line. Copy it again, whole.");

        var encryption = DekInfo().Match(body);
        var wrapped = encryption.Success ? body[(encryption.Index + encryption.Length)..] : body;
        var bare = Decoration().Replace(wrapped, "");
        if (!wrapped.Contains('\n') || bare.Length != wrapped.Length - wrapped.AsSpan().Count('\n'))
            contents.Normalised("indented, quoted or joined PEM lines");

        var der =
            Base64Text.Decode(bare)
            ?? throw new InputException("It is damaged: a PEM block is not valid base64. Copy it again.");
        if (encryption.Success)
        {
            var cipher = encryption.Groups[1].Value;
            var iv = Convert.FromHexString(encryption.Groups[2].Value);
            der = DerReader.Guard(() =>
                contents.Passwords.Open(contents.Name, password => PasswordCipher.DecryptPem(cipher, iv, password, der))
            );
        }

        DerReader.Read(der, contents);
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

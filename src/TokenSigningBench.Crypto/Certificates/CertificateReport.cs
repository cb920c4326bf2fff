using TokenSigningBench.Common.Documents;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Crypto.Certificates;

/// <summary>Tells the owner of a new certificate what was made and how to load it.</summary>
public static class CertificateReport
{
    private static readonly string[] Contents =
    [
        "Certificate and private key",
        "Certificate, PEM",
        "Private key, encrypted PEM",
        "Public key, with the thumbprint as its kid",
    ];

    /// <param name="cost">A sentence on what the key costs, if it is large enough to need one.</param>
    public static Document Build(IssuedCertificate issued, string? cost)
    {
        var signs = issued.Use == "sig";
        var servers = ServerProfiles
            .All.Where(server => !server.MakesOwnKeys && (signs || server.TakesEncryptionKey))
            .ToList();
        (string Name, string Value)[] facts =
        [
            ("Subject", issued.Subject),
            ("Key", $"{issued.Key}, {issued.Key.StrengthBits}-bit strength, for {issued.Algorithm}"),
            (
                "Valid",
                $"{Format.Moment(issued.NotBefore)} (early, to allow for clock skew) to {Format.Date(issued.NotAfter)}"
            ),
            ("Thumbprint", issued.Thumbprint),
            .. servers.Select(server => ($"kid in {server.ShortName}", issued.Kid[IssuedCertificate.FieldOf(server)])),
        ];
        return new(
            "New certificate",
            [
                new Paragraph(
                    $"Made an {(issued.Key.Type == KeyTypes.Ec ? "ECDSA " : "")}{issued.Key} certificate. "
                        + "Do this: on a new server, load it with the lines below. "
                        + (
                            signs
                                ? "On one that has issued tokens, use tsb certs rotate instead, "
                                    + "as a sudden change of key logs people out."
                                : "Keep the old encryption key beside it until its tokens have expired."
                        )
                ),
                new Code(
                    "",
                    string.Join(
                        '\n',
                        issued.Files.Zip(
                            Contents,
                            (path, content) => $"{path.PadRight(issued.Files.Max(file => file.Length))}  {content}"
                        )
                    )
                ),
                .. Backups(issued),
                Table.Of(facts, new("Part", fact => fact.Name), new("Value", fact => fact.Value)),
                .. new[] { cost, issued.Key == RecommendedKey.Spec ? RecommendedKey.Why : null }
                    .OfType<string>()
                    .Select(text => new Paragraph(text)),
                new Heading("Load it"),
                new Code("csharp", KeySnippets.ForNewServers(issued, servers)),
                new Paragraph(
                    "Load it once, at start-up, and do not dispose it. IdentityModel caches its signer by the key, "
                        + "so a key that is disposed and loaded again fails with ObjectDisposedException."
                ),
            ]
        );
    }

    private static Block[] Backups(IssuedCertificate issued) =>
        issued.Backups.Count == 0
            ? []
            :
            [
                new Paragraph("The files that had these names are kept, with their old password, as:"),
                new Code("", string.Join('\n', issued.Backups)),
            ];
}

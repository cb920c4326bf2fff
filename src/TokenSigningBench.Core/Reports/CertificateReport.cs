using TokenSigningBench.Core.Certificates;
using TokenSigningBench.Core.Servers;
using TokenSigningBench.Core.Signing;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Reports;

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
        var servers = ServerProfiles.All.Where(server => signs || server.TakesEncryptionKey).ToList();
        (string Name, string Value)[] facts =
        [
            ("Subject", issued.Subject),
            ("Key", $"{issued.Key}, {issued.Key.StrengthBits}-bit strength, for {issued.Algorithm}"),
            ("Valid", $"{Format.Moment(issued.NotBefore)} (early, to allow for clock skew) to {Format.Date(issued.NotAfter)}"),
            ("Thumbprint", issued.Thumbprint),
            .. servers.Select(server => ($"kid in {server.ShortName}", issued.Kid[IssuedCertificate.FieldOf(server)])),
        ];
        return new(
            "New certificate",
            [
                new Code(
                    "",
                    string.Join(
                        '\n',
                        issued.Files.Zip(Contents, (path, content) => $"{path.PadRight(issued.Files.Max(file => file.Length))}  {content}")
                    )
                ),
                Table.Of(facts, new("Part", fact => fact.Name), new("Value", fact => fact.Value)),
                .. cost is null ? [] : new[] { new Paragraph(cost) },
                new Heading("Load it"),
                new Code("csharp", Snippet(issued, signs, servers)),
                new Paragraph(
                    "Load it once, at start-up, and do not dispose it. IdentityModel caches its signer by the key, "
                        + "so a key that is disposed and loaded again fails with ObjectDisposedException."
                ),
            ]
        );
    }

    private static string Snippet(IssuedCertificate issued, bool signs, List<ServerProfile> servers)
    {
        var form = signs ? KeyForm.SigningCertificate : KeyForm.EncryptionCertificate;
        List<string> lines =
        [
            $"var certificate = X509CertificateLoader.LoadPkcs12FromFile(\"{Path.GetFileName(issued.Files[0])}\", password);",
        ];
        if (issued.Key.Type == KeyTypes.Ec)
        {
            form = KeyForm.SigningCredentials;
            lines.AddRange(
                "",
                "// IdentityModel cannot sign with an ECDSA certificate (IDX10634), so give it the bare key.",
                "var key = new ECDsaSecurityKey(certificate.GetECDsaPrivateKey()) { KeyId = certificate.Thumbprint };",
                $"var credentials = new SigningCredentials(key, \"{issued.Algorithm}\");"
            );
        }

        foreach (var server in servers)
        {
            if (server.KeySnippet(form, issued.Algorithm) is { } snippet)
                lines.AddRange("", $"// {server.DisplayName}", snippet);
        }

        return string.Join('\n', lines);
    }
}

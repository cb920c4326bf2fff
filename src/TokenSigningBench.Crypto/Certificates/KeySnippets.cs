using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Crypto.Certificates;

/// <summary>The C# that loads a new certificate. Tests compile it and run it on real servers.</summary>
public static class KeySnippets
{
    private static readonly string[] Usings =
    [
        "System.Security.Cryptography.X509Certificates",
        "Microsoft.IdentityModel.Tokens",
    ];

    /// <summary>Leaves the key in <c>credentials</c>, with the thumbprint as its <c>kid</c>.</summary>
    public static string Credentials(IssuedCertificate issued, string algorithm, IEnumerable<string> usings) =>
        string.Join('\n', [.. Certificate(issued, usings), .. CredentialLines(issued, algorithm)]);

    /// <summary>Loads it, and then has a paragraph for each server that can take it.</summary>
    public static string ForNewServers(IssuedCertificate issued, IEnumerable<ServerProfile> servers)
    {
        var form =
            issued.Use != "sig" ? KeyForm.EncryptionCertificate
            : issued.Key.Type == KeyTypes.Ec ? KeyForm.SigningCredentials
            : KeyForm.SigningCertificate;
        List<string> lines = [.. Certificate(issued, [])];
        if (form == KeyForm.SigningCredentials)
            lines.AddRange(CredentialLines(issued, issued.Algorithm));

        foreach (var server in servers)
        {
            if (server.KeySnippet(form, issued.Algorithm) is { } snippet)
                lines.AddRange("", $"// {server.DisplayName}", snippet);
        }

        return string.Join('\n', lines);
    }

    private static string[] Certificate(IssuedCertificate issued, IEnumerable<string> usings) =>
        [
            .. Usings.Concat(usings).Select(name => $"using {name};"),
            "// IIS and App Service load no user profile, so on Windows the key must not go to the user's store.",
            "var flags = OperatingSystem.IsWindows() ? "
                + "X509KeyStorageFlags.MachineKeySet | X509KeyStorageFlags.EphemeralKeySet : default;",
            "// Before .NET 9, write new X509Certificate2(path, password, flags).",
            $"var certificate = X509CertificateLoader.LoadPkcs12FromFile(\"{Path.GetFileName(issued.Files[0])}\", "
                + "password, flags);",
        ];

    private static string[] CredentialLines(IssuedCertificate issued, string algorithm) =>
        issued switch
        {
            // The algorithms are those that OpenIddict's AddEncryptionCertificate chooses.
            { Use: "enc" } =>
            [
                "var credentials = new EncryptingCredentials(new X509SecurityKey(certificate), "
                    + $"\"{algorithm}\", \"A256CBC-HS512\");",
            ],
            { Key.Type: KeyTypes.Ec } =>
            [
                "// IdentityModel cannot sign with an ECDSA certificate (IDX10634), so give it the bare key.",
                "var key = new ECDsaSecurityKey(certificate.GetECDsaPrivateKey()) { KeyId = certificate.Thumbprint };",
                $"var credentials = new SigningCredentials(key, \"{algorithm}\");",
            ],
            _ => [$"var credentials = new SigningCredentials(new X509SecurityKey(certificate), \"{algorithm}\");"],
        };
}

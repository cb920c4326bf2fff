using System.CommandLine;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Common.Files;

namespace TokenSigningBench.Commands;

internal sealed class AuthorityOption : Option<string>
{
    public AuthorityOption()
        : base("--ca") => (HelpName, Description) = ("FILE", "Trust this private CA, in place of the system's");

    /// <summary>Null for the system's authorities.</summary>
    public X509Certificate2Collection? Read(ParseResult parsed)
    {
        if (parsed.GetValue(this) is not { } path)
            return null;

        var bytes = Invocation.Interruptibly(
            parsed,
            _ => SmallFile.ReadBytes(path, Limits.ItemBytes, $"--ca '{path}'")
        );
        try
        {
            X509Certificate2Collection authorities = [];
            authorities.ImportFromPem(SmallFile.AsText(bytes));
            return authorities.Count > 0 ? authorities : [X509CertificateLoader.LoadCertificate(bytes)];
        }
        catch (CryptographicException error)
        {
            throw new InputException($"--ca {path} is not a certificate in PEM or DER.", error);
        }
    }
}

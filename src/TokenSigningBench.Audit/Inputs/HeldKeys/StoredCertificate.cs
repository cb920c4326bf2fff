using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using TokenSigningBench.Audit.Inputs.Der;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Audit.Inputs.HeldKeys;

/// <summary>
/// A certificate in the system's store, named as PowerShell names it: <c>Cert:\LocalMachine\My\THUMBPRINT</c>.
/// </summary>
internal static class StoredCertificate
{
    public const string Scheme = "cert:";

    public static FoundKey Read(string path)
    {
        if (
            path.Split('\\', '/') is not [_, var place, var store, var thumbprint]
            || !Enum.TryParse(place, ignoreCase: true, out StoreLocation location)
        )
        {
            throw new InputException("Name it as cert:/LocalMachine/My/THUMBPRINT or cert:/CurrentUser/My/THUMBPRINT.");
        }

        X509Certificate2 Open()
        {
            using var opened = new X509Store(store, location, OpenFlags.ReadOnly | OpenFlags.OpenExistingOnly);
            return opened
                    .Certificates.Find(X509FindType.FindByThumbprint, thumbprint, validOnly: false)
                    .FirstOrDefault()
                ?? throw new InputException("That store has no certificate with that thumbprint.");
        }

        try
        {
            using var certificate = Open();
            var found = DerReader.Guard(() => DerReader.Certificate(certificate.RawData));
            return certificate.HasPrivateKey
                ? found with
                {
                    HasPrivateKey = true,
                    Load = () => SigningKey.From(Open()),
                    Holder = KeyHolder.Store,
                }
                : found;
        }
        catch (CryptographicException error)
        {
            throw new InputException($"That store cannot be opened on this system. {error.Message}", error);
        }
    }
}

using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using Microsoft.IdentityModel.Tokens;
using OpenIddict.Server;
using static OpenIddict.Server.OpenIddictServerEvents;
using static OpenIddict.Server.OpenIddictServerHandlers.Protection;

namespace OpenIddictApp.Faults;

/// <summary>Opens the PFX for every token, so that a renewed certificate needs no restart.</summary>
internal sealed class SigningCertificateLoader(byte[] pfx) : IOpenIddictServerHandler<GenerateTokenContext>
{
    public const string Fault = "pfx-per-token";
    private const string Password = "pfx-password";

    public static void Add(WebApplicationBuilder builder)
    {
        var certificate = Certificates.Create("Renewable", 2048, X509KeyUsageFlags.DigitalSignature);
        var protection = new PbeParameters(PbeEncryptionAlgorithm.Aes256Cbc, HashAlgorithmName.SHA256, 15_000);
        var loader = new SigningCertificateLoader(certificate.ExportPkcs12(protection, Password));

        builder.Services.Configure<OpenIddictServerOptions>(options => options.SigningCredentials.Clear());
        builder
            .Services.AddOpenIddict()
            .AddServer()
            .AddSigningCertificate(certificate)
            .AddEventHandler<GenerateTokenContext>(handler =>
                handler.UseSingletonHandler(loader).SetOrder(AttachSecurityCredentials.Descriptor.Order + 1)
            );
    }

    public ValueTask HandleAsync(GenerateTokenContext context)
    {
        using var cost = Planted.Time(Fault);
        context.SigningCredentials = new X509SigningCredentials(X509CertificateLoader.LoadPkcs12(pfx, Password));
        return default;
    }
}

using System.Security.Cryptography.X509Certificates;
using Microsoft.IdentityModel.Tokens;
using OpenIddict.Server;
using static OpenIddict.Server.OpenIddictServerEvents;
using static OpenIddict.Server.OpenIddictServerHandlers.Protection;

namespace OpenIddictApp.Faults;

/// <summary>RSA-8192 certificates: a login signs three times and decrypts once.</summary>
internal static class StrongCertificates
{
    public const string Fault = "rsa-8192";

    public static void Add(WebApplicationBuilder builder)
    {
        builder.Services.Configure<OpenIddictServerOptions>(options =>
        {
            options.SigningCredentials.Clear();
            options.EncryptionCredentials.Clear();
        });

        using var key = KeyCache.Load(8192);
        var server = builder.Services.AddOpenIddict().AddServer();
        var signing = Certificates.Create("Signing", key, X509KeyUsageFlags.DigitalSignature);
        // Under RS256, IdentityModel writes an empty signature with a key this large (its issue 3407).
        server.AddSigningCredentials(new X509SigningCredentials(signing, SecurityAlgorithms.RsaSha512));
        server.AddEncryptionCertificate(Certificates.Create("Encryption", key, X509KeyUsageFlags.KeyEncipherment));
        TimeStep<GenerateTokenContext>(server, GenerateIdentityModelToken.Descriptor.Order);
        TimeStep<ValidateTokenContext>(server, ValidateIdentityModelToken.Descriptor.Order);
    }

    private static void TimeStep<TContext>(OpenIddictServerBuilder server, int order)
        where TContext : BaseContext
    {
        static ValueTask Start(TContext context)
        {
            context.Transaction.Properties[Fault] = Planted.Time(Fault);
            return default;
        }

        static ValueTask Stop(TContext context)
        {
            (context.Transaction.Properties[Fault] as IDisposable)?.Dispose();
            return default;
        }

        server.AddEventHandler<TContext>(handler => handler.UseInlineHandler(Start).SetOrder(order - 1));
        server.AddEventHandler<TContext>(handler => handler.UseInlineHandler(Stop).SetOrder(order + 1));
    }
}

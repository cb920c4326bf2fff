using System.Net;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Hosting;
using Microsoft.Extensions.DependencyInjection;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Client;
using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Server;

namespace TokenSigningBench.Tests.Support;

/// <summary>Servers on free loopback ports.</summary>
public static class Servers
{
    public static ServerOptions Cheap { get; } =
        new() { Hash = Pbkdf2Scheme.Sha256.At(10), ClientSecretHash = Pbkdf2Scheme.Sha256.At(10) };

    public static Task<ReferenceServer> StartAsync(ServerOptions? options = null) =>
        ReferenceServer.StartAsync(options ?? Cheap, _ => { }, TestContext.Current.CancellationToken);

    public static async Task<WebApplication> MockAsync(Action<WebApplication> map, X509Certificate2? certificate = null)
    {
        var builder = WebApplication.CreateEmptyBuilder(new());
        builder
            .WebHost.UseKestrelCore()
            .UseKestrelHttpsConfiguration()
            .ConfigureKestrel(kestrel =>
                kestrel.Listen(
                    IPAddress.Loopback,
                    0,
                    listen => _ = certificate is null ? listen : listen.UseHttps(certificate)
                )
            );
        builder.Services.AddRouting();
        var app = builder.Build();
        map(app);
        await app.StartAsync(TestContext.Current.CancellationToken);
        return app;
    }

    /// <summary>Self-signed, so it is its own CA.</summary>
    public static X509Certificate2 LoopbackCertificate()
    {
        using var key = ECDsa.Create(ECCurve.NamedCurves.nistP256);
        var request = new CertificateRequest("CN=test", key, HashAlgorithmName.SHA256);
        var names = new SubjectAlternativeNameBuilder();
        names.AddIpAddress(IPAddress.Loopback);
        request.CertificateExtensions.Add(names.Build());
        using var made = request.CreateSelfSigned(DateTimeOffset.UtcNow.AddDays(-1), DateTimeOffset.UtcNow.AddDays(1));
        return X509CertificateLoader.LoadPkcs12(made.Export(X509ContentType.Pfx), null);
    }

    public static LoginSettings Login(
        Uri server,
        string user = "demo",
        string password = "demo-password",
        string client = "demo",
        string? secret = null,
        string? scope = null
    ) =>
        new()
        {
            Trust = new([server]),
            ClientId = client,
            ClientSecret = secret,
            RedirectUri = RealmClient.LoopbackRedirect,
            User = user,
            Password = password,
            Scope = scope,
        };

    public static async Task<RelyingParty> PartyAsync(TimedHttpClient http, Uri server, LoginSettings login)
    {
        var cancellation = TestContext.Current.CancellationToken;
        var provider = await Provider.DiscoverAsync(http, server, cancellation);
        return new(http, provider, login, [.. (await provider.ReadKeysAsync(http, cancellation)).Keys], cancellation);
    }
}

using System.Security.Cryptography;
using IdentityServer4.Stores;
using Microsoft.IdentityModel.Tokens;

namespace IdentityServerApp.Faults;

/// <summary>Imports an encrypted PEM key whenever IdentityServer asks for the credential.</summary>
internal sealed class PemCredentialStore(string pem) : ISigningCredentialStore
{
    public const string Fault = "pem-per-request";
    private const string Passphrase = "pem-passphrase";

    public static void Add(WebApplicationBuilder builder)
    {
        var key = KeyCache.Load(2048);
        var protection = new PbeParameters(PbeEncryptionAlgorithm.Aes256Cbc, HashAlgorithmName.SHA256, 60_000);
        var store = new PemCredentialStore(key.ExportEncryptedPkcs8PrivateKeyPem(Passphrase.AsSpan(), protection));
        builder.Services.UseSigningKey(new RsaSecurityKey(key));
        builder.Services.AddSingleton<ISigningCredentialStore>(store);
    }

    public Task<SigningCredentials> GetSigningCredentialsAsync()
    {
        using var cost = Planted.Time(Fault);
        var key = RSA.Create();
        key.ImportFromEncryptedPem(pem, Passphrase.AsSpan());
        return Task.FromResult(
            new SigningCredentials(new RsaSecurityKey(key) { KeyId = SigningKeys.KeyId }, SecurityAlgorithms.RsaSha256)
        );
    }
}

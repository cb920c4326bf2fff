using System.Security.Cryptography;
using System.Text.Json;
using Microsoft.IdentityModel.Tokens;
using OpenIddict.Server;

namespace OpenIddictApp.Faults;

/// <summary>A key that stays in a vault: each signature blocks on an HTTP request.</summary>
internal sealed class VaultRsa(HttpClient vault, RSA publicKey) : RSA
{
    public const string Fault = "vault-rsa";

    public override int KeySize => publicKey.KeySize;

    public static void Add(WebApplicationBuilder builder)
    {
        using var key = KeyCache.Load(RemoteParties.VaultKeyBits);
        var remote = new VaultRsa(
            new() { BaseAddress = RemoteParties.Instance.Web },
            Create(key.ExportParameters(false))
        );
        builder.Services.Configure<OpenIddictServerOptions>(options => options.SigningCredentials.Clear());
        builder.Services.AddOpenIddict().AddServer().AddSigningKey(new RsaSecurityKey(remote) { KeyId = "tokens" });
    }

    public override byte[] SignHash(byte[] hash, HashAlgorithmName hashAlgorithm, RSASignaturePadding padding)
    {
        using var cost = Planted.Time(Fault);
        using var request = new HttpRequestMessage(HttpMethod.Post, "keys/tokens/sign?api-version=7.4");
        request.Content = JsonContent.Create(new Digest(hash));
        using var response = vault.Send(request).EnsureSuccessStatusCode();
        var signature = JsonSerializer.Deserialize<Signature>(
            response.Content.ReadAsStream(),
            JsonSerializerOptions.Web
        );
        return signature?.Value ?? throw new CryptographicException("The vault returned no signature.");
    }

    public override bool VerifyHash(
        byte[] hash,
        byte[] signature,
        HashAlgorithmName hashAlgorithm,
        RSASignaturePadding padding
    ) => publicKey.VerifyHash(hash, signature, hashAlgorithm, padding);

    public override RSAParameters ExportParameters(bool includePrivateParameters) =>
        publicKey.ExportParameters(includePrivateParameters);

    public override void ImportParameters(RSAParameters parameters) =>
        throw new NotSupportedException("The vault makes its own keys.");
}

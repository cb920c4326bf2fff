using Microsoft.IdentityModel.Tokens;
using Org.BouncyCastle.Crypto;
using Org.BouncyCastle.Security;

namespace IdentityServerApp.Faults;

/// <summary>Signs with Bouncy Castle's managed RSA, which is many times slower than the platform's.</summary>
internal sealed class PortableCryptoFactory(AsymmetricKeyParameter privateKey) : CryptoProviderFactory
{
    public const string Fault = "managed-rsa";

    public static void Add(WebApplicationBuilder builder)
    {
        var key = KeyCache.Load(6144);
        var factory = new PortableCryptoFactory(PrivateKeyFactory.CreateKey(key.ExportPkcs8PrivateKey()));
        builder.Services.UseSigningKey(new RsaSecurityKey(key) { CryptoProviderFactory = factory });
    }

    public override SignatureProvider CreateForSigning(SecurityKey key, string algorithm) =>
        new PortableSigner(key, algorithm, privateKey);

    private sealed class PortableSigner(SecurityKey key, string algorithm, AsymmetricKeyParameter privateKey)
        : SignatureProvider(key, algorithm)
    {
        public override byte[] Sign(byte[] input)
        {
            using var cost = Planted.Time(Fault);
            var signer = SignerUtilities.InitSigner("SHA256withRSA", forSigning: true, privateKey, random: null);
            signer.BlockUpdate(input, 0, input.Length);
            return signer.GenerateSignature();
        }

        public override bool Verify(byte[] input, byte[] signature) =>
            throw new NotSupportedException("The platform verifies.");

        protected override void Dispose(bool disposing) { }
    }
}

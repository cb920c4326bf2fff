using Microsoft.IdentityModel.Tokens;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Server.Metering;

/// <summary>Times and counts a key's private operations, where IdentityModel really does them.</summary>
/// <param name="reload">If given, the key is loaded anew for every signature.</param>
internal sealed class MeteredCrypto(Func<SigningKey>? reload) : CryptoProviderFactory
{
    private readonly CryptoProviderFactory _inner = new();

    public override SignatureProvider CreateForSigning(SecurityKey key, string algorithm) =>
        CreateForSigning(key, algorithm, cacheProvider: true);

    public override SignatureProvider CreateForSigning(SecurityKey key, string algorithm, bool cacheProvider) =>
        new Signer(key, algorithm, _inner, reload);

    public override KeyWrapProvider CreateKeyWrapProviderForUnwrap(SecurityKey key, string algorithm) =>
        new Unwrapper(key, algorithm);

    private sealed class Signer(
        SecurityKey key,
        string algorithm,
        CryptoProviderFactory cached,
        Func<SigningKey>? reload
    ) : SignatureProvider(key, algorithm)
    {
        public override byte[] Sign(byte[] input)
        {
            using var measuring = RequestCosts.Measure(Part.Sign);
            using var reloaded = reload?.Invoke();
            var factory = reloaded?.SecurityKey.CryptoProviderFactory ?? cached;
            var provider = factory.CreateForSigning(reloaded?.SecurityKey ?? Key, Algorithm);
            try
            {
                return provider.Sign(input);
            }
            finally
            {
                factory.ReleaseSignatureProvider(provider);
            }
        }

        public override byte[] Sign(byte[] input, int offset, int count) => Sign(input[offset..(offset + count)]);

        public override bool Sign(ReadOnlySpan<byte> data, Span<byte> destination, out int bytesWritten)
        {
            // As IdentityModel's own provider does; see LongSignatureHandler.
            bytesWritten = 0;
            if (destination.Length * 8 < Key.KeySize)
                return false;

            var signature = Sign(data.ToArray());
            signature.CopyTo(destination);
            bytesWritten = signature.Length;
            return true;
        }

        public override bool Verify(byte[] input, byte[] signature) =>
            throw new NotSupportedException("This provider only signs.");

        protected override void Dispose(bool disposing) { }
    }

    private sealed class Unwrapper(SecurityKey key, string algorithm)
        : RsaKeyWrapProvider(key, algorithm, willUnwrap: true)
    {
        public override byte[] UnwrapKey(byte[] keyBytes)
        {
            using var measuring = RequestCosts.Measure(Part.Decrypt);
            return base.UnwrapKey(keyBytes);
        }
    }
}

using Microsoft.IdentityModel.Tokens;

namespace TokenSigningBench.Crypto.Signing;

/// <summary>Lets the token handlers sign with an algorithm that IdentityModel lacks on this platform.</summary>
internal sealed class RawSecurityKey(
    string algorithm,
    byte[] publicKey,
    Func<byte[], byte[]> sign,
    Func<byte[], byte[], bool> verify
) : SecurityKey, ICryptoProvider
{
    public byte[] PublicKey => publicKey;

    public override int KeySize => publicKey.Length * 8;

    bool ICryptoProvider.IsSupportedAlgorithm(string name, params object[] args) => name == algorithm;

    object ICryptoProvider.Create(string name, params object[] args) => new Provider(this, name, sign, verify);

    void ICryptoProvider.Release(object cryptoInstance) { }

    private sealed class Provider(
        SecurityKey key,
        string algorithm,
        Func<byte[], byte[]> sign,
        Func<byte[], byte[], bool> verify
    ) : SignatureProvider(key, algorithm)
    {
        public override byte[] Sign(byte[] input) => sign(input);

        public override bool Verify(byte[] input, byte[] signature) => verify(input, signature);

        public override bool Verify(
            byte[] input,
            int inputOffset,
            int inputLength,
            byte[] signature,
            int signatureOffset,
            int signatureLength
        ) =>
            verify(
                input.AsSpan(inputOffset, inputLength).ToArray(),
                signature.AsSpan(signatureOffset, signatureLength).ToArray()
            );

        protected override void Dispose(bool disposing) { }
    }
}

using System.Security.Cryptography;
using Net.Pkcs11Interop.Common;
using Org.BouncyCastle.Asn1;
using Org.BouncyCastle.Asn1.X509;
using Org.BouncyCastle.Security;

namespace TokenSigningBench.Audit.Inputs.HeldKeys;

/// <summary>An RSA key that signs on a token, in the form that IdentityModel takes.</summary>
internal sealed class TokenRsa(Pkcs11Key key, RSA publicKey) : RSA
{
    public override int KeySize => publicKey.KeySize;

    public override byte[] SignHash(byte[] hash, HashAlgorithmName hashAlgorithm, RSASignaturePadding padding)
    {
        if (padding == RSASignaturePadding.Pkcs1)
        {
            var digest = new AlgorithmIdentifier(
                DigestUtilities.GetObjectIdentifier(hashAlgorithm.Name),
                DerNull.Instance
            );
            return key.Sign(CKM.CKM_RSA_PKCS, new DigestInfo(digest, hash).GetDerEncoded());
        }

        using var pss = Pkcs11Token.Factories.MechanismParamsFactory.CreateCkRsaPkcsPssParams(
            (ulong)Enum.Parse<CKM>($"CKM_{hashAlgorithm}"),
            (ulong)Enum.Parse<CKG>($"CKG_MGF1_{hashAlgorithm}"),
            (ulong)hash.Length
        );
        return key.Sign(CKM.CKM_RSA_PKCS_PSS, hash, pss);
    }

    public override bool VerifyHash(
        byte[] hash,
        byte[] signature,
        HashAlgorithmName hashAlgorithm,
        RSASignaturePadding padding
    ) => publicKey.VerifyHash(hash, signature, hashAlgorithm, padding);

    public override RSAParameters ExportParameters(bool includePrivateParameters) =>
        publicKey.ExportParameters(includePrivateParameters);

    public override void ImportParameters(RSAParameters parameters) => throw new NotSupportedException();
}

/// <summary>The same for ECDSA.</summary>
internal sealed class TokenEcdsa(Pkcs11Key key, ECDsa publicKey) : ECDsa
{
    public override int KeySize => publicKey.KeySize;

    public override byte[] SignHash(byte[] hash) => key.Sign(CKM.CKM_ECDSA, hash);

    public override bool VerifyHash(byte[] hash, byte[] signature) => publicKey.VerifyHash(hash, signature);

    public override ECParameters ExportParameters(bool includePrivateParameters) =>
        publicKey.ExportParameters(includePrivateParameters);
}

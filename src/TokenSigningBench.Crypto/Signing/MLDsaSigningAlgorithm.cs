using System.Security.Cryptography;
using Org.BouncyCastle.Crypto;
using Org.BouncyCastle.Crypto.Generators;
using Org.BouncyCastle.Crypto.Parameters;
using Org.BouncyCastle.Crypto.Signers;
using Org.BouncyCastle.Security;

namespace TokenSigningBench.Crypto.Signing;

/// <summary>
/// ML-DSA (FIPS 204; in JWS, RFC 9964). The platform has it from OpenSSL 3.5 and in recent Windows. Signing is hedged,
/// not deterministic: it retries a random number of times, and one fixed message would freeze that luck.
/// </summary>
/// <param name="strengthBits">The AES key size that its NIST category matches or exceeds.</param>
public sealed class MLDsaSigningAlgorithm(int parameterSet, int publicKeyBytes, int strengthBits)
    : SigningAlgorithm(
        $"ML-DSA-{parameterSet}",
        new($"ml-dsa-{parameterSet}", $"ML-DSA-{parameterSet}", KeyTypes.Akp, publicKeyBytes * 8, strengthBits)
    )
{
    public override string? Library => MLDsa.IsSupported ? null : "Bouncy Castle";

    public override bool TimeVaries => true;

    public override SigningKey CreateKey(KeySpec spec) =>
        MLDsa.IsSupported ? WithPlatform(spec) : WithBouncyCastle(spec);

    private SigningKey WithPlatform(KeySpec spec)
    {
        MLDsaAlgorithm[] sets = [MLDsaAlgorithm.MLDsa44, MLDsaAlgorithm.MLDsa65, MLDsaAlgorithm.MLDsa87];
        var key = MLDsa.GenerateKey(sets.Single(set => set.Name == Name));
        var publicKey = key.ExportMLDsaPublicKey();
        var raw = new RawSecurityKey(
            Name,
            publicKey,
            data => key.SignData(data),
            (data, signature) => key.VerifyData(data, signature)
        );
        return new(spec, raw, key);
    }

    private SigningKey WithBouncyCastle(KeySpec spec)
    {
        MLDsaParameters[] sets = [MLDsaParameters.ml_dsa_44, MLDsaParameters.ml_dsa_65, MLDsaParameters.ml_dsa_87];
        var parameters = sets.Single(set => set.Name == Name);
        var random = new SecureRandom();
        var generator = new MLDsaKeyPairGenerator();
        generator.Init(new MLDsaKeyGenerationParameters(random, parameters));
        var pair = generator.GenerateKeyPair();

        MLDsaSigner Fed(bool forSigning, ICipherParameters key, byte[] data)
        {
            var signer = new MLDsaSigner(parameters, deterministic: false);
            signer.Init(forSigning, key);
            signer.BlockUpdate(data);
            return signer;
        }

        var raw = new RawSecurityKey(
            Name,
            ((MLDsaPublicKeyParameters)pair.Public).GetEncoded(),
            data => Fed(true, new ParametersWithRandom(pair.Private, random), data).GenerateSignature(),
            (data, signature) => Fed(false, pair.Public, data).VerifySignature(signature)
        );
        return new(spec, raw, null);
    }
}

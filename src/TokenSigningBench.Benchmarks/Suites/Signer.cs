using TokenSigningBench.Core.Keys;
using TokenSigningBench.Core.Runs;
using TokenSigningBench.Core.Tokens;

namespace TokenSigningBench.Benchmarks.Suites;

/// <summary>The plain signing cases, which have the same id in every suite.</summary>
public static class SigningCases
{
    public static Case Sign(SigningAlgorithm algorithm, BenchCertificate certificate)
    {
        var work = new Work { Algorithm = algorithm.Name, Key = KeySpec.Rsa(certificate.KeyBits), CertificateHash = certificate.Hash };
        return new($"signing/{algorithm.Name}/{work.Key.Name}/cert-sha{certificate.HashBits}", work, keys => Prepare(algorithm, keys.Load(certificate)))
        {
            Certificate = certificate,
        };
    }

    public static Case Sign(SigningAlgorithm algorithm, KeySpec key) => new(
        $"signing/{algorithm.Name}/{key.Name}",
        new Work { Algorithm = algorithm.Name, Key = key, Library = algorithm.Library },
        keys => Prepare(algorithm, keys.Generate(algorithm, key)));

    private static Operation Prepare(SigningAlgorithm algorithm, SigningKey key)
    {
        var credentials = algorithm.Credentials(key);
        var sign = IdToken.Signer(credentials);
        var token = sign();
        IdToken.Check(token, credentials);
        return new(sign) { TokenBytes = token.Length };
    }
}

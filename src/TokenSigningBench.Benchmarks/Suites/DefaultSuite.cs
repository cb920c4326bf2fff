using TokenSigningBench.Core.Keys;
using TokenSigningBench.Core.Passwords;
using TokenSigningBench.Core.Reports.Sections;
using TokenSigningBench.Core.Tokens;

namespace TokenSigningBench.Benchmarks.Suites;

public static class DefaultSuite
{
    public static Suite Suite { get; } = new(DefaultSection.Suite, "id_token signing with each certificate, and the usual PBKDF2 settings", Cases);

    private static IEnumerable<Case> Cases(SuiteOptions options) =>
    [
        .. BenchCertificate.KeySizes.SelectMany(BenchCertificate.Pair).Select(certificate => SigningCases.Sign(SigningAlgorithms.RS256, certificate)),

        // The certificate's hash plays no part in signing a token. The JWS algorithm's does.
        .. BenchCertificate.KeySizes.Select(bits => SigningCases.Sign(SigningAlgorithms.Get("RS512"), new BenchCertificate(bits, 256))),

        // The alternatives: the smallest RSA key of 128-bit strength, and the two algorithms that FAPI 2 and Duende both allow.
        SigningCases.Sign(SigningAlgorithms.RS256, KeySpec.Rsa(3072)),
        SigningCases.Sign(SigningAlgorithms.Get("PS256"), new BenchCertificate(2048, 256)),
        SigningCases.Sign(SigningAlgorithms.Get("ES256"), KeySpec.Ec(256)),

        HashingCases.Hash(Pbkdf2Scheme.Sha1.At(ServerDefaults.LegacyKeycloakIterations)),
        HashingCases.Hash(ServerDefaults.LegacyKeycloak),
        HashingCases.Hash(ServerDefaults.AspNetCoreIdentity),
        HashingCases.Hash(Owasp.For(Pbkdf2Scheme.Sha256.Name)[0]),
        HashingCases.Hash(Owasp.For(Pbkdf2Scheme.Sha512.Name)[0]),
    ];
}

using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Crypto.Certificates;
using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Benchmarks.Suites;

public static class DefaultSuite
{
    public static Suite Suite { get; } =
        new(
            SuiteNames.Default,
            "id_token signing with each certificate, and the usual PBKDF2 settings",
            Cases,
            nameof(SuiteOptions.UserKey)
        );

    /// <summary>
    /// For suites that vary the surroundings: the usual signature, one that is mostly allocation, and a hash.
    /// </summary>
    public static IReadOnlyList<Case> Representative { get; } =
    [Signer.Usual.Sign, Signer.Cheap.Sign, HashingCases.Hash(ServerDefaults.LegacyKeycloak)];

    private static IEnumerable<Case> Cases(SuiteOptions options) =>
        [
            .. BenchCertificate
                .KeySizes.SelectMany(BenchCertificate.Pair)
                .Select(certificate => Signer.With(SigningAlgorithms.RS256, certificate).Sign),
            // The certificate's hash plays no part in signing a token. The JWS algorithm's does.
            .. BenchCertificate.KeySizes.Select(bits =>
                Signer.With(SigningAlgorithms.Get("RS512"), new BenchCertificate(bits, 256)).Sign
            ),
            // The alternatives: the smallest RSA key of 128-bit strength, and the two algorithms that FAPI 2 and Duende
            // both allow.
            Signer.With(SigningAlgorithms.RS256, KeySpec.Rsa(3072)).Sign,
            Signer.With(SigningAlgorithms.Get("PS256")).Sign,
            Signer.Cheap.Sign,
            .. Signer.Users(options).Select(signer => signer.Sign),
            HashingCases.Hash(Pbkdf2Scheme.Sha1.At(ServerDefaults.LegacyKeycloakIterations)),
            HashingCases.Hash(ServerDefaults.LegacyKeycloak),
            HashingCases.Hash(ServerDefaults.AspNetCoreIdentity),
            HashingCases.Hash(Owasp.For(Pbkdf2Scheme.Sha256.Name)[0]),
            HashingCases.Hash(Owasp.For(Pbkdf2Scheme.Sha512.Name)[0]),
        ];
}

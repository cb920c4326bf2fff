using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Benchmarks.Suites;

public static class AlgorithmsSuite
{
    public static Suite Suite { get; } =
        new(
            SuiteNames.Algorithms,
            "Signing, verifying and token size for each JWS algorithm",
            Cases,
            nameof(SuiteOptions.Algorithms),
            nameof(SuiteOptions.UserKey)
        );

    // HS384 and HS512 would say nothing that HS256 does not.
    private static IEnumerable<Case> Cases(SuiteOptions options) =>
        (options.Algorithms ?? SigningAlgorithms.All.Where(algorithm => algorithm.Name is not ("HS384" or "HS512")))
            .Select(Signer.With)
            .Concat(Signer.Users(options))
            .SelectMany(signer => new[] { signer.Sign, Verify(signer) });

    private static Case Verify(Signer signer) =>
        signer.Variant(
            CaseNames.VerifyPrefix + signer.Path,
            signer.Work,
            credentials =>
            {
                var token = IdToken.Signer(credentials)();
                IdToken.Check(token, credentials);
                var verify = IdToken.Verifier(credentials);
                return new(() =>
                    verify(token) ? token : throw new InvalidOperationException("The token stopped verifying.")
                );
            }
        );
}

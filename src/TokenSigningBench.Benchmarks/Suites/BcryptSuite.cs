using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Crypto.Passwords;

namespace TokenSigningBench.Benchmarks.Suites;

public static class BcryptSuite
{
    public static Suite Suite { get; } =
        new(SuiteNames.Bcrypt, "bcrypt by cost; add 14 and 16 with --cost", Cases, nameof(SuiteOptions.Costs));

    // The costs of the published jBCrypt study (docs/published-results.md).
    private static IEnumerable<Case> Cases(SuiteOptions options) =>
        (options.Costs ?? [6, 8, 10, 12]).Select(cost => HashingCases.Hash(BcryptScheme.Instance.At(cost)));
}

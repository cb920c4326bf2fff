using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Crypto.Passwords;

namespace TokenSigningBench.Benchmarks.Suites;

public static class IterationsSuite
{
    public static Suite Suite { get; } =
        new(
            SuiteNames.Iterations,
            "PBKDF2 by iteration count, with the fitted cost of one",
            Cases,
            nameof(SuiteOptions.Iterations)
        );

    // A line needs fewer points, but these are the counts of the published Keycloak study (docs/published-results.md).
    private static IEnumerable<Case> Cases(SuiteOptions options) =>
        from scheme in PasswordSchemes.All.OfType<Pbkdf2Scheme>()
        from iterations in options.Iterations ?? [1, 10, 1_000, 10_000, 15_000, 20_000, 27_500, 50_000, 100_000]
        select HashingCases.Hash(scheme.At(iterations));
}

using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Crypto.Passwords;

namespace TokenSigningBench.Benchmarks.Suites;

public static class PasswordShapeSuite
{
    public static Suite Suite { get; } =
        new(
            SuiteNames.PasswordShape,
            "PBKDF2 by password length, salt and output length",
            options => Inputs(options).Concat(Outputs(options)),
            nameof(SuiteOptions.Iterations),
            nameof(SuiteOptions.PasswordLengths)
        );

    // The hash, lengths and counts of the published Keycloak study (docs/published-results.md).
    private static IEnumerable<Case> Inputs(SuiteOptions options) =>
        from iterations in options.Iterations ?? [1, 1_000, 15_000, 27_500]
        from length in options.PasswordLengths ?? [8, 666]
        from salt in new[]
        {
            (Name: "a", Bytes: SampleCredentials.Salt),
            (Name: "b", Bytes: SampleCredentials.Bytes("some other salt!")),
        }
        select HashingCases.Hash(
            $"{Suite.Name}/{Pbkdf2Scheme.Sha1.Name}/{iterations}/password-{length}/salt-{salt.Name}",
            Pbkdf2Scheme.Sha1.At(iterations),
            Pbkdf2Scheme.Sha1.Framework,
            salt.Name,
            [.. Enumerable.Range(0, length).Select(i => (byte)('a' + (i % 26)))],
            salt.Bytes
        );

    // What ASP.NET Core Identity stores, and what older Keycloak did.
    private static IEnumerable<Case> Outputs(SuiteOptions options) =>
        from scheme in PasswordSchemes.All.OfType<Pbkdf2Scheme>()
        let iterations = options.Iterations?.Max() ?? ServerDefaults.LegacyKeycloakIterations
        from bytes in (int[])[32, 64]
        let setting = scheme.At(iterations) with
        {
            DerivedBytes = bytes,
        }
        select HashingCases.Hash($"{Suite.Name}/{scheme.Name}/{iterations}/output-{bytes}", setting, scheme.Framework);
}

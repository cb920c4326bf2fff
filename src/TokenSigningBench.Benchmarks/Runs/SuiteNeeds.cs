using TokenSigningBench.Crypto.Passwords;

namespace TokenSigningBench.Benchmarks.Runs;

/// <summary>What each suite's cases must say about their work, for its report section to explain them.</summary>
internal static class SuiteNeeds
{
    public static bool AreMet(string suite, Work work)
    {
        // A newer run may have a scheme that this version lacks. Where a section only lists hashes, its name is enough.
        var scheme = work.Hash is null ? null : PasswordSchemes.Find(work.Hash.Scheme);
        var canListHash = work.Hash is null || (scheme?.IsComplete(work.Hash) ?? work.Hash.Scheme is not null);
        return suite switch
        {
            SuiteNames.Default or SuiteNames.Gc => canListHash,
            SuiteNames.MemoryHard => canListHash && work.Hash is not null,
            SuiteNames.Bcrypt => canListHash && scheme is BcryptScheme,
            SuiteNames.Pbkdf2 or SuiteNames.Iterations or SuiteNames.PasswordShape => canListHash
                && scheme is Pbkdf2Scheme,
            SuiteNames.Threads => canListHash
                && work.Threads is not null
                && (work.Algorithm is not null || scheme is not null),
            _ => true,
        };
    }
}

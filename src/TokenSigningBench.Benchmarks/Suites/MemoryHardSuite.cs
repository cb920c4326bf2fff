using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Passwords;

namespace TokenSigningBench.Benchmarks.Suites;

public static class MemoryHardSuite
{
    public static Suite Suite { get; } =
        new(
            SuiteNames.MemoryHard,
            "Argon2id in two libraries, and scrypt, with peak memory",
            Cases,
            nameof(SuiteOptions.Hashes)
        );

    // Keycloak's default is OWASP's last Argon2id setting. OWASP's first and last scrypt settings span its range of
    // memory.
    private static IEnumerable<Case> Cases(SuiteOptions options)
    {
        var scrypt = Owasp.For(ScryptScheme.Instance.Name);
        var settings = options.Hashes ?? [.. Owasp.For(Argon2Scheme.Id.Name), scrypt[0], scrypt[^1]];
        return settings.SelectMany(
            Libraries,
            (setting, plain) => plain with { Prepare = fixtures => PrepareWithPeakMemory(plain, setting, fixtures) }
        );
    }

    private static IEnumerable<Case> Libraries(HashSetting setting)
    {
        var scheme = PasswordSchemes.Get(setting.Scheme);
        if (scheme.Implementations[0].Supports(setting))
            yield return HashingCases.Hash(setting);
        if (scheme is Argon2Scheme argon2)
        {
            var id = $"{Suite.Name}/{scheme.Name}/{scheme.FormatCost(setting)}/{argon2.Konscious.Name}";
            yield return HashingCases.Hash(id, setting, argon2.Konscious);
        }
    }

    private static Operation PrepareWithPeakMemory(Case plain, HashSetting setting, Fixtures fixtures)
    {
        const double Limit = PasswordScheme.MostMemoryBytes;
        var needed = PasswordSchemes.Get(setting.Scheme).MemoryBytes(setting);
        if (needed > Limit)
        {
            throw new CaseSkippedException(
                $"One call would take {Format.Bytes(needed)}, and the limit is {Format.Bytes(Limit)}."
            );
        }

        // A look can miss the peak but never overstate it, so the highest of a few calls counts.
        var operation = plain.Prepare(fixtures);
        return operation with { PeakMemoryBytes = Enumerable.Range(0, 3).Max(_ => PeakGrowth(operation)) };
    }

    // The working set, watched from another thread, because the collector's counters miss native memory.
    private static long PeakGrowth(Operation operation)
    {
        GC.Collect(GC.MaxGeneration, GCCollectionMode.Aggressive, blocking: true, compacting: true);
        var before = Environment.WorkingSet;
        var peak = before;
        var call = Task.Run(operation.Invoke);
        while (!call.Wait(1))
            peak = Math.Max(peak, Environment.WorkingSet);
        return Math.Max(peak, Environment.WorkingSet) - before;
    }
}

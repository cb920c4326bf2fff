using TokenSigningBench.Core.Passwords;
using TokenSigningBench.Core.Runs;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Benchmarks.Suites;

public static class MemoryHardSuite
{
    public static Suite Suite { get; } =
        new(SuiteNames.MemoryHard, "Argon2id in two libraries, and scrypt, with peak memory", Cases, nameof(SuiteOptions.Hashes));

    // Keycloak's default is OWASP's last Argon2id setting. OWASP's first and last scrypt settings span its range of memory.
    private static IEnumerable<Case> Cases(SuiteOptions options)
    {
        var scrypt = Owasp.For(ScryptScheme.Instance.Name);
        return (options.Hashes ?? [.. Owasp.For(Argon2Scheme.Id.Name), scrypt[0], scrypt[^1]]).SelectMany(Libraries).Select(WithPeakMemory);
    }

    private static IEnumerable<Case> Libraries(HashSetting setting)
    {
        var scheme = PasswordSchemes.Get(setting.Scheme);
        if (scheme.Implementations[0].Supports(setting))
            yield return HashingCases.Hash(setting);
        if (scheme is Argon2Scheme argon2)
        {
            yield return HashingCases.Hash(
                $"{Suite.Name}/{scheme.Name}/{scheme.FormatCost(setting)}/{argon2.Konscious.Name}",
                new Work { Hash = setting },
                argon2.Konscious
            );
        }
    }

    private static Case WithPeakMemory(Case plain) =>
        plain with
        {
            Prepare = fixtures =>
            {
                var needed = PasswordSchemes.Get(plain.Work.Hash!.Scheme).MemoryBytes(plain.Work.Hash);
                if (needed > PasswordScheme.MostMemoryBytes)
                {
                    throw new CaseSkippedException(
                        $"One call would take {Format.Bytes(needed)}, and the limit is {Format.Bytes(PasswordScheme.MostMemoryBytes)}."
                    );
                }

                var operation = plain.Prepare(fixtures);
                return operation with { PeakMemoryBytes = PeakGrowth(operation) };
            },
        };

    // The working set, watched from another thread, because the collector's counters miss native memory.
    // A look can miss the peak but never overstate it, so the highest of a few calls counts.
    private static long PeakGrowth(Operation operation) =>
        Enumerable
            .Range(0, 3)
            .Max(_ =>
            {
                GC.Collect(GC.MaxGeneration, GCCollectionMode.Aggressive, blocking: true, compacting: true);
                var before = Environment.WorkingSet;
                var peak = before;
                var call = Task.Run(operation.Invoke);
                while (!call.Wait(1))
                    peak = Math.Max(peak, Environment.WorkingSet);
                return Math.Max(peak, Environment.WorkingSet) - before;
            });
}

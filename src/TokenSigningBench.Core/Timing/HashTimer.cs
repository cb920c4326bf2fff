using System.Collections.Concurrent;
using TokenSigningBench.Core.Passwords;

namespace TokenSigningBench.Core.Timing;

/// <summary>Times a password hash without ever starting one that could run for days or exhaust the memory.</summary>
public static class HashTimer
{
    public const double MostMs = 2000;

    // Long enough that the fixed costs of a call are under a percent of it.
    private const double ProbeMs = 8;

    private const double LeastWork = 1024;

    private static readonly ConcurrentDictionary<PasswordScheme, double> Rates = [];
    private static readonly ConcurrentDictionary<HashImplementation, bool> Warm = [];

    /// <summary>
    /// Once for the process. Until the JIT has optimised it, BCrypt.Net takes three times as long as it does in a server.
    /// </summary>
    private static void WarmUp(HashSetting setting, HashImplementation implementation)
    {
        if (implementation.StartsOptimised || !Warm.TryAdd(implementation, true))
            return;

        var small = PasswordSchemes.Get(setting.Scheme).Shrink(setting, LeastWork);
        Jit.WarmUp(() => Derive(small, implementation));
    }

    /// <summary>Scales up the time of a small setting of the same scheme. After the warm-up it takes some tens of milliseconds.</summary>
    public static double EstimateMs(HashSetting setting, HashImplementation implementation)
    {
        var scheme = PasswordSchemes.Get(setting.Scheme);
        WarmUp(setting, implementation);
        for (var work = LeastWork; ; work *= 4)
        {
            var probe = scheme.Shrink(setting, work);
            var ms = Stopwatches.FastestMs(() => Derive(probe, implementation), times: 2);
            if (ms >= ProbeMs || work >= scheme.Work(setting))
                return ms * scheme.Work(setting) / scheme.Work(probe);
        }
    }

    /// <summary>The time of one unit of a scheme's work, found once for the process.</summary>
    public static double MsPerWork(PasswordScheme scheme) =>
        Rates.GetOrAdd(
            scheme,
            _ =>
            {
                var example = PasswordSchemes.ParseSetting(scheme.Name, scheme.CostSyntax.Split(' ')[0]);
                return EstimateMs(example, scheme.Implementations[0]) / scheme.Work(example);
            }
        );

    /// <summary>Whether a server could check it: in a gibibyte, and in about ten seconds, well inside a request's limit.</summary>
    public static bool IsServable(HashSetting setting) =>
        PasswordSchemes.Get(setting.Scheme) is var scheme
        && scheme.MemoryBytes(setting) <= PasswordScheme.MostMemoryBytes
        && scheme.Work(setting) * MsPerWork(scheme) <= 10_000;

    /// <summary>Runs the setting if that takes under <paramref name="mostMs"/> and a gibibyte; otherwise scales up a smaller one.</summary>
    public static UnitCost Time(HashSetting setting, HashImplementation implementation, double mostMs = MostMs) =>
        Time(setting, implementation, Stopwatches.TypicalMs, mostMs);

    /// <summary>The same, with another of the <see cref="Stopwatches"/>.</summary>
    public static UnitCost Time(
        HashSetting setting,
        HashImplementation implementation,
        Func<Action, double> stopwatch,
        double mostMs = MostMs
    )
    {
        if (Stopwatches.Invented.Value is { } invented)
            return new(invented(new() { Hash = setting, Implementation = implementation.Name }), TimingSource.Measured);

        var scheme = PasswordSchemes.Get(setting.Scheme);
        scheme.CheckKnownAnswer(implementation);
        var (work, estimateMs) = (scheme.Work(setting), EstimateMs(setting, implementation));
        var fits = estimateMs < mostMs && scheme.MemoryBytes(setting) <= PasswordScheme.MostMemoryBytes;
        var timed = scheme.Shrink(setting, fits ? work : work * Math.Min(1, 100 / estimateMs));
        var ms = stopwatch(() => Derive(timed, implementation));
        return new(
            ms * work / scheme.Work(timed),
            timed with { DerivedBytes = setting.DerivedBytes } == setting ? TimingSource.Measured : TimingSource.Extrapolated
        );
    }

    public static double OnceMs(HashSetting setting, HashImplementation implementation)
    {
        if (Stopwatches.Invented.Value is { } invented)
            return invented(new() { Hash = setting, Implementation = implementation.Name });

        WarmUp(setting, implementation);
        return Stopwatches.OnceMs(() => Derive(setting, implementation));
    }

    public static void Derive(HashSetting setting, HashImplementation implementation) =>
        implementation.Derive(setting, SampleCredentials.Password, PasswordSchemes.Get(setting.Scheme).SampleSalt);
}

using System.Collections.Concurrent;
using TokenSigningBench.Crypto.Passwords;

namespace TokenSigningBench.Crypto.Timing;

/// <summary>Times a password hash without ever starting one that could run for days or exhaust the memory.</summary>
public sealed class HashTimer(ISampler sampler)
{
    public const double MostMs = 2000;

    // Long enough that the fixed costs of a call are under a percent of it.
    private const double ProbeMs = 8;
    private const double LeastWork = 1024;

    // A few milliseconds, of which the fixed costs of a call are under a percent.
    private const double PieceWork = 8192;

    // A setting that is too costly to run is scaled from one that takes about this long.
    private const double StandInMs = 100;

    // Well inside the limit of one request.
    private const double LongestServableMs = 10_000;

    private static readonly ConcurrentDictionary<HashImplementation, bool> Warm = [];
    private readonly ConcurrentDictionary<PasswordScheme, double> _msPerWork = [];

    public static HashTimer Here { get; } = new(Sampler.Instance);

    /// <summary>
    /// Runs the setting if that takes under <paramref name="mostMs"/> and a gibibyte; otherwise scales up a smaller
    /// one.
    /// </summary>
    public UnitCost Time(HashSetting setting, HashImplementation implementation, Effort effort, double mostMs = MostMs)
    {
        var scheme = PasswordSchemes.Get(setting.Scheme);
        scheme.CheckKnownAnswer(implementation);
        var work = scheme.Work(setting);
        var estimateMs = EstimateMs(setting, implementation);
        var fits = estimateMs < mostMs && scheme.MemoryBytes(setting) <= PasswordScheme.MostMemoryBytes;
        var timed = scheme.Shrink(setting, fits ? work : work * Math.Min(1, StandInMs / estimateMs));
        var cost = Run(timed, implementation, effort);
        return timed with { DerivedBytes = setting.DerivedBytes } == setting
            ? cost
            : cost.Extrapolate(work / scheme.Work(timed));
    }

    /// <summary>
    /// Scales up the time of a small setting of the same scheme. After the warm-up it takes some tens of milliseconds.
    /// </summary>
    public double EstimateMs(HashSetting setting, HashImplementation implementation)
    {
        var scheme = PasswordSchemes.Get(setting.Scheme);
        for (var work = LeastWork; ; work *= 4)
        {
            var probe = scheme.Shrink(setting, work);
            var ms = Run(probe, implementation, Effort.Exactly(2)).Ms;
            if (ms >= ProbeMs || work >= scheme.Work(setting))
                return ms * scheme.Work(setting) / scheme.Work(probe);
        }
    }

    /// <summary>The time of one unit of a scheme's work, found once.</summary>
    public double MsPerWork(PasswordScheme scheme) =>
        _msPerWork.GetOrAdd(
            scheme,
            _ =>
            {
                var example = PasswordSchemes.ParseSetting(scheme.Name, scheme.CostSyntax.Split(' ')[0]);
                return EstimateMs(example, scheme.Implementations[0]) / scheme.Work(example);
            }
        );

    /// <summary>Whether a server could check it, in time and in memory.</summary>
    public bool IsServable(HashSetting setting)
    {
        var scheme = PasswordSchemes.Get(setting.Scheme);
        return scheme.MemoryBytes(setting) <= PasswordScheme.MostMemoryBytes
            && scheme.Work(setting) * MsPerWork(scheme) <= LongestServableMs;
    }

    /// <summary>Runs exactly this setting, which the caller knows to be within the limits.</summary>
    public UnitCost Run(HashSetting setting, HashImplementation implementation, Effort effort) =>
        sampler.Sample(Describe(setting, implementation), effort);

    public static Workload Describe(HashSetting setting, HashImplementation implementation)
    {
        var scheme = PasswordSchemes.Get(setting.Scheme);
        Action Derive(HashSetting cost) =>
            () => implementation.Derive(cost, SampleCredentials.Password, scheme.SampleSalt);

        // Until the JIT has optimised it, BCrypt.Net takes three times as long as it does in a server.
        var isCold = !implementation.StartsOptimised && !Warm.ContainsKey(implementation);
        Action? warmUp = null;
        if (isCold)
            warmUp = Derive(scheme.Shrink(setting, LeastWork)) + (() => Warm[implementation] = true);

        // A memory-hard hash is cheaper for its size while it fits the caches, so it has no pieces.
        var small = scheme.Shrink(setting, PieceWork);
        var inWhole = scheme.Work(setting) / scheme.Work(small);
        return new(Derive(setting))
        {
            Piece = scheme.MemoryBytes(setting) == 0 && inWhole >= 2 ? new(Derive(small), inWhole) : null,
            Clock = implementation.Clock,
            Hash = setting,
            Implementation = implementation,
            WarmUp = warmUp,
        };
    }
}

using TokenSigningBench.Core.Runs;

namespace TokenSigningBench.Core.Passwords;

/// <summary>Times a password hash without ever starting one that could run for days or exhaust the memory.</summary>
public static class HashTimer
{
    // Long enough that the fixed costs of a call are under a percent of it.
    private const double ProbeMs = 8;

    /// <summary>Scales up the time of a small setting of the same scheme. It takes some tens of milliseconds.</summary>
    public static double EstimateMs(HashSetting setting, HashImplementation implementation)
    {
        var scheme = PasswordSchemes.Get(setting.Scheme);
        for (var work = 1024.0; ; work *= 4)
        {
            var probe = scheme.Shrink(setting, work);
            var ms = Stopwatches.FastestMs(() => implementation.Derive(probe, SampleCredentials.Password, SampleCredentials.Salt), times: 2);
            if (ms >= ProbeMs || work >= scheme.Work(setting))
                return ms * scheme.Work(setting) / scheme.Work(probe);
        }
    }
}

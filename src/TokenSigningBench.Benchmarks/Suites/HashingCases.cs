using TokenSigningBench.Core.Passwords;
using TokenSigningBench.Core.Runs;
using TokenSigningBench.Core.Timing;

namespace TokenSigningBench.Benchmarks.Suites;

public static class HashingCases
{
    /// <summary>The plain case, which has the same id in every suite.</summary>
    public static Case Hash(HashSetting setting)
    {
        var scheme = PasswordSchemes.Get(setting.Scheme);
        return Hash($"hashing/{scheme.Name}/{scheme.FormatCost(setting)}", new Work { Hash = setting }, scheme.Implementations[0]);
    }

    /// <summary>A case with its own implementation or input.</summary>
    public static Case Hash(string id, Work work, HashImplementation implementation, byte[]? password = null, byte[]? salt = null)
    {
        var setting = work.Hash!;
        password ??= SampleCredentials.Password;
        salt ??= PasswordSchemes.Get(setting.Scheme).SampleSalt;
        return new(
            id,
            work with
            {
                Implementation = implementation.Name,
                Library = implementation.DisplayName,
            },
            _ =>
            {
                PasswordSchemes.Get(setting.Scheme).Check(implementation, setting, password, salt);
                return new(() => implementation.Derive(setting, password, salt));
            }
        )
        {
            EstimateMs = () => HashTimer.EstimateMs(setting, implementation),
        };
    }
}

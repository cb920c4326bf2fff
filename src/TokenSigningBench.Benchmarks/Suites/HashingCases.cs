using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Benchmarks.Suites;

public static class HashingCases
{
    /// <summary>The plain case, which has the same id in every suite.</summary>
    public static Case Hash(HashSetting setting)
    {
        var scheme = PasswordSchemes.Get(setting.Scheme);
        return Hash($"hashing/{scheme.Name}/{scheme.FormatCost(setting)}", setting, scheme.Implementations[0]);
    }

    /// <summary>A case with its own implementation or input.</summary>
    public static Case Hash(
        string id,
        HashSetting setting,
        HashImplementation implementation,
        string? variant = null,
        byte[]? password = null,
        byte[]? salt = null
    )
    {
        var scheme = PasswordSchemes.Get(setting.Scheme);
        var work = new Work
        {
            Hash = setting,
            PasswordLength = password?.Length,
            Implementation = implementation.Name,
            Library = implementation.DisplayName,
            Variant = variant,
        };
        password ??= SampleCredentials.Password;
        salt ??= scheme.SampleSalt;
        Operation Prepare(Fixtures fixtures)
        {
            scheme.Check(implementation, setting, password, salt);
            return new(() => implementation.Derive(setting, password, salt)) { Clock = implementation.Clock };
        }

        return new(id, work, Prepare) { EstimateMs = () => HashTimer.Here.EstimateMs(setting, implementation) };
    }
}

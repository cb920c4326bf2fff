using TokenSigningBench.Core.Passwords;
using TokenSigningBench.Core.Runs;

namespace TokenSigningBench.Benchmarks.Suites;

/// <summary>The plain hashing cases, which have the same id in every suite.</summary>
public static class HashingCases
{
    public static Case Hash(HashSetting setting)
    {
        var scheme = PasswordSchemes.Get(setting.Scheme);
        var implementation = scheme.Implementations[0];
        return new($"hashing/{scheme.Name}/{scheme.FormatCost(setting)}", new Work { Hash = setting, Implementation = implementation.Name }, _ =>
        {
            var (password, salt) = (SampleCredentials.Password, SampleCredentials.Salt);
            scheme.Check(implementation, setting, password, salt);
            return new(() => implementation.Derive(setting, password, salt));
        });
    }
}

using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Benchmarks.Suites;

/// <summary>Values that replace a suite's own. Null leaves the suite's.</summary>
public sealed record SuiteOptions
{
    public IReadOnlyList<SigningAlgorithm>? Algorithms { get; init; }

    public IReadOnlyList<int>? PayloadBytes { get; init; }

    public IReadOnlyList<int>? KeySizes { get; init; }

    public IReadOnlyList<int>? Iterations { get; init; }

    public IReadOnlyList<int>? PasswordLengths { get; init; }

    public IReadOnlyList<int>? Costs { get; init; }

    public IReadOnlyList<HashSetting>? Hashes { get; init; }

    public IReadOnlyList<int>? Threads { get; init; }

    /// <summary>The user's own key, which is added to the signing tables.</summary>
    public SigningKey? UserKey { get; init; }

    /// <summary>The user's key is timed apart from the cases, where it is held.</summary>
    public bool HasHeldKey { get; init; }

    /// <summary>The command line that starts this program again.</summary>
    public IReadOnlyList<string> Self { get; init; } = [];
}

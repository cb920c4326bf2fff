using TokenSigningBench.Common.Statistics;

namespace TokenSigningBench.Crypto.Passwords;

public delegate byte[] DeriveHash(HashSetting setting, byte[] password, byte[] salt);

/// <summary>One library's implementation of a password scheme.</summary>
/// <param name="Name">The spelling in ids and JSON.</param>
public sealed record HashImplementation(string Name, string DisplayName, DeriveHash Derive)
{
    public Func<HashSetting, bool> Supports { get; init; } = _ => true;

    /// <summary>Native code, or code that the JIT optimises at once, and so needs no warm-up.</summary>
    public bool StartsOptimised { get; init; }

    /// <summary>The clock that sees all of its work.</summary>
    public Clock Clock { get; init; } = Clock.ThreadCpu;
}

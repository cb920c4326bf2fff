using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Benchmarks.Runs;

/// <summary>Everything that one run measured: the content of <c>run.json</c>.</summary>
public sealed record Run
{
    public const int CurrentFormat = 1;

    public int FormatVersion { get; init; } = CurrentFormat;

    public required string Label { get; init; }

    public required DateTimeOffset StartedAt { get; init; }

    public string? ToolVersion { get; init; }

    /// <summary><c>quick</c>, <c>default</c> or <c>thorough</c>.</summary>
    public string? Rigour { get; init; }

    /// <summary>The run was interrupted: cases are missing or have fewer samples.</summary>
    public bool Partial { get; init; }

    public required Machine Machine { get; init; }

    /// <summary>The share of its time that timed work spent waiting for a core: near 0 on a quiet machine.</summary>
    public double? Contention { get; init; }

    /// <summary>The time of fixed arithmetic in the same rounds: how fast the core itself was.</summary>
    public double? YardstickMs { get; init; }

    /// <summary>For the user's key, if a token or the system's store holds it.</summary>
    public IReadOnlyList<SignerRate>? SignerRates { get; init; }

    public IReadOnlyList<SuiteCases> Suites { get; init; } = [];

    public required IReadOnlyList<Measurement> Measurements { get; init; }

    public IReadOnlyList<Omission> Failed { get; init; } = [];

    public IReadOnlyList<Omission> Skipped { get; init; } = [];
}

/// <summary>The cases of a suite. A case that several suites share is measured once.</summary>
public sealed record SuiteCases(string Name, IReadOnlyList<string> Ids);

/// <summary>A case that has no measurement, and why.</summary>
public sealed record Omission(string Id, string Reason);

using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Benchmarks.Runs;

/// <summary>What a timing depends on besides the work itself.</summary>
public sealed record Machine
{
    public required string Cpu { get; init; }

    /// <summary>The logical processors that the process may use.</summary>
    public required int Cores { get; init; }

    public int? PhysicalCores { get; init; }

    /// <summary>The container's CPU quota in cores, if it has one.</summary>
    public double? CpuQuota { get; init; }

    [System.Text.Json.Serialization.JsonIgnore]
    public double UsableCores => Math.Min(Cores, CpuQuota ?? Cores);

    /// <summary>The CPU's SHA and vector extensions.</summary>
    public IReadOnlyList<string> Extensions { get; init; } = [];

    public string? Architecture { get; init; }

    public string? Os { get; init; }

    public string? Runtime { get; init; }

    public string? GcMode { get; init; }

    /// <summary>The library behind .NET's cryptography, with its version.</summary>
    public required string CryptoProvider { get; init; }

    [System.Text.Json.Serialization.JsonIgnore]
    public CryptoLibrary Library => new(CryptoProvider, Extensions.Contains(CryptoLibrary.Ifma));
}

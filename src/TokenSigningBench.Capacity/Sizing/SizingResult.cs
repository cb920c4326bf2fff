using System.Text.Json.Serialization;
using TokenSigningBench.Capacity.Load;
using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Capacity.Sizing;

/// <summary>The content of <c>tsb size --json</c>.</summary>
/// <param name="BytesPerHash">What one password check holds while it runs.</param>
/// <param name="Warnings">The assumptions that the user must not miss.</param>
public sealed record SizingResult(
    [property: JsonIgnore] CoreCount Count,
    [property: JsonIgnore] Goal Goal,
    [property: JsonIgnore] double BytesPerHash,
    [property: JsonPropertyOrder(1)] IReadOnlyList<Demand> Requests,
    [property: JsonPropertyOrder(1)] IReadOnlyList<Saving> Savings,
    [property: JsonPropertyOrder(1)] IReadOnlyList<string> Assumptions,
    [property: JsonIgnore] IReadOnlyList<string> Warnings
)
{
    public int? RecommendedCores => Count.Recommended?.Cores;
    public int? RecommendedCoresPerNode => Count.Recommended?.CoresPerNode;
    public double? RecommendedUtilisation => Count.Recommended?.Utilisation;
    public double? RecommendedP95Ms => Count.Recommended?.P95Ms;
    public double? RecommendedRunawayPerSecond => Count.Recommended?.RunawayPerSecond;

    /// <summary>
    /// Where costs are estimated: the cores if they are at the low end of their range. The recommendation is for the
    /// safe end.
    /// </summary>
    public int? LowEstimateCores { get; init; }

    public string CoreKind { get; } = "vCPU";
    public int Nodes => Goal.Nodes;

    /// <summary>At the likeliest costs.</summary>
    public double BusyCores { get; init; }

    /// <summary>For each node, with every core hashing at once.</summary>
    public double? HashMemoryBytes => BytesPerHash > 0 ? BytesPerHash * RecommendedCoresPerNode : null;
    public double? SignerLatencyMs => Goal.SignerLatencyMs;

    public IReadOnlyList<SignerRate>? SignerRates => Goal.SignerRates;

    public string? Obstacle => Count.Obstacle;

    /// <summary>For a URL.</summary>
    public Saturation? Measured { get; init; }
}

/// <summary>A change, and the cores that the peak would need after it.</summary>
public sealed record Saving(string Change, int? RecommendedCores, double BusyCores)
{
    /// <summary>How a change of the signing key begins.</summary>
    public const string OfKey = "Sign with";
}

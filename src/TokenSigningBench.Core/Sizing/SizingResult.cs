using System.Text.Json.Serialization;

namespace TokenSigningBench.Core.Sizing;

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
    public int? Cores => Count.Cores;
    public string CoreKind { get; } = "vCPU";
    public int Nodes => Goal.Nodes;
    public int? CoresPerNode => Count.Fit?.CoresPerNode;
    public double BusyCores => Count.BusyCores;
    public double? Utilisation => Count.Fit?.Utilisation;
    public double? P95Ms => Count.Fit?.P95Ms;
    public double? SharedP95Ms => Count.Fit?.SharedP95Ms;
    public int? SharedCores => Count.Fit?.SharedCores;
    public double? RunawayPerSecond => Count.Fit?.RunawayPerSecond;

    /// <summary>For each node, with every core hashing at once.</summary>
    public double? HashMemoryBytes => BytesPerHash > 0 ? BytesPerHash * CoresPerNode : null;
    public string? Obstacle => Count.Obstacle;
}

/// <summary>A change, and the cores that the peak would need after it.</summary>
public sealed record Saving(string Change, int? RecommendedCores, int? Cores, double BusyCores);

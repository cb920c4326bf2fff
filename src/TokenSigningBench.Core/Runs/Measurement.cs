using System.Text.Json.Serialization;

namespace TokenSigningBench.Core.Runs;

/// <summary>The wall-clock time of one operation.</summary>
public sealed record Measurement
{
    /// <summary>An error above this share of the mean could hide a difference that the reports would call real.</summary>
    public const double NoisyError = 0.05;

    /// <summary>Names the work. When the work changes, the id changes.</summary>
    public required string Id { get; init; }

    public required double MeanMs { get; init; }

    public double MedianMs { get; init; }

    /// <summary>Half of the mean's 99.9% confidence interval.</summary>
    public double ErrorMs { get; init; }

    public double StdDevMs { get; init; }

    public double MinMs { get; init; }

    public double MaxMs { get; init; }

    public double OpsPerSecond => Load?.Throughput ?? 1000 / MeanMs;

    /// <summary>Managed memory per operation.</summary>
    public long AllocatedBytes { get; init; }

    public IReadOnlyList<double> SamplesMs { get; init; } = [];

    /// <summary>How many more samples were taken, and left out because something else slowed them.</summary>
    public int DisturbedSamples { get; init; }

    public bool Noisy => Load is null && (RelativeError > NoisyError || DisturbedSamples > SamplesMs.Count);

    /// <summary>For a step of <c>tsb load</c>, whose times are latencies under that load.</summary>
    public LoadResult? Load { get; init; }

    public Work Work { get; init; } = new();

    [JsonIgnore]
    public double RelativeError => ErrorMs / MeanMs;

    public static string LoadId(string scenario, double perSecond) =>
        string.Create(System.Globalization.CultureInfo.InvariantCulture, $"load/{scenario}/{perSecond}");
}

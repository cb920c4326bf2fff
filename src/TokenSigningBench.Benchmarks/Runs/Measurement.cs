using System.Text.Json.Serialization;
using TokenSigningBench.Common.Statistics;

namespace TokenSigningBench.Benchmarks.Runs;

/// <summary>The time of one operation.</summary>
public sealed record Measurement
{
    /// <summary>
    /// An error above this share of the cost could hide a difference that the reports would call real.
    /// </summary>
    public const double NoisyError = 0.05;

    // Waiting for a core more than this share of the time makes a wall-clock figure the other work's, not ours.
    private const double BusyContention = 0.1;

    /// <summary>Names the work. When the work changes, the id changes.</summary>
    public required string Id { get; init; }

    public required double MeanMs { get; init; }

    public double MedianMs { get; init; }

    /// <summary>Half of the mean's 99.9% confidence interval.</summary>
    public double ErrorMs { get; init; }

    /// <summary>The same for the median. Absent in a run that was timed by the wall clock alone.</summary>
    public double? MedianErrorMs { get; init; }

    public Clock Clock { get; init; } = Clock.Wall;

    /// <summary>The mean by the wall clock, where waiting made it over a tenth longer.</summary>
    public double? WallMs { get; init; }

    /// <summary>For a wall-clock figure: the share of the time that the run's other work waited for a core.</summary>
    public double? Contention { get; init; }

    public double StdDevMs { get; init; }

    public double MinMs { get; init; }

    public double MaxMs { get; init; }

    public double OpsPerSecond => Load?.Throughput ?? 1000 / CostMs;

    /// <summary>Managed memory per operation.</summary>
    public long AllocatedBytes { get; init; }

    public IReadOnlyList<double> SamplesMs { get; init; } = [];

    /// <summary>Each sample's round. Samples of one round were taken within seconds of each other.</summary>
    public IReadOnlyList<int>? SampleRounds { get; init; }

    /// <summary>How many more samples were taken, in which something else slowed the core.</summary>
    public int DisturbedSamples { get; init; }

    /// <summary>Over all samples, the disturbed ones too: what the core could keep up.</summary>
    public Spread? Sustained { get; init; }

    public bool Noisy =>
        Load is null && (RelativeError > NoisyError || IsMostlyDisturbed || Contention > BusyContention);

    /// <summary>For a step of <c>tsb load</c>, whose times are latencies under that load.</summary>
    public LoadResult? Load { get; init; }

    public Work Work { get; init; } = new();

    /// <summary>
    /// The figure that reports give: the median. It is the mean where the slow samples are the subject (collections,
    /// latency under load), and in a run that has no error for the median.
    /// </summary>
    [JsonIgnore]
    public double CostMs => GoesByMedian ? MedianMs : MeanMs;

    [JsonIgnore]
    public double CostErrorMs => GoesByMedian ? MedianErrorMs ?? 0 : ErrorMs;

    [JsonIgnore]
    public double RelativeError => CostErrorMs / CostMs;

    /// <summary>
    /// It was timed by the wall clock, though it is one call at a time: the work is done outside the process.
    /// </summary>
    [JsonIgnore]
    public bool IsElsewhere => Clock == Clock.Wall && MedianErrorMs is not null && Work.Threads is null && Load is null;

    [JsonIgnore]
    public bool GoesByMedian => MedianErrorMs is not null && Work.GcMode is null;

    // The wall clock has no level to recognise an undisturbed sample by, unless most samples share it.
    private bool IsMostlyDisturbed =>
        SamplesMs.Count < (Clock == Clock.Wall ? 0.5 : Disturbance.LeastShare) * (SamplesMs.Count + DisturbedSamples);

    public static string LoadId(string scenario, double perSecond) =>
        string.Create(System.Globalization.CultureInfo.InvariantCulture, $"load/{scenario}/{perSecond}");
}

public sealed record Spread(double MeanMs, double StdDevMs);

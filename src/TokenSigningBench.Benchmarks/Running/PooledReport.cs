using BenchmarkDotNet.Engines;
using BenchmarkDotNet.Mathematics;
using BenchmarkDotNet.Reports;
using BenchmarkDotNet.Running;
using BenchmarkDotNet.Toolchains.Results;
using Perfolizer.Mathematics.OutlierDetection;
using Measurement = TokenSigningBench.Core.Runs.Measurement;
using Sample = BenchmarkDotNet.Reports.Measurement;

namespace TokenSigningBench.Benchmarks.Running;

/// <summary>Joins a case's rounds into one BenchmarkDotNet report, so that its statistics see all the samples.</summary>
internal sealed class PooledReport
{
    private const double NanosecondsPerMs = 1e6;

    // Other load only ever adds time, and a neighbour on the same physical core adds 30% to 100%. Tukey's fences, BenchmarkDotNet's
    // rule, remove such samples while they are under a quarter and keep them all above that, so two like cases can come out 20% apart.
    private const double DisturbedAbove = 1.1;

    private readonly PreparedCase _case;
    private readonly List<List<Sample>> _kept;
    private readonly int _taken;

    public PooledReport(PreparedCase prepared, BenchmarkCase benchmark, Rigour rigour)
    {
        _case = prepared;
        var times = prepared.Rounds.SelectMany(round => round.Workload).Select(sample => sample.Nanoseconds).Order().ToList();
        var fence = rigour == Rigour.Thorough ? double.MaxValue : Fence(times);
        _kept =
        [
            .. prepared
                .Rounds.Select(round => round.Workload.Where(sample => sample.Nanoseconds <= fence).ToList())
                .Where(round => round.Count > 0),
        ];
        _taken = times.Count;

        var results =
            rigour == Rigour.Thorough
                ? prepared.Rounds[0]
                : new([.. _kept.SelectMany(round => round)], OutlierMode.DontRemove, GcStats.Empty, ThreadingStats.Empty, 0);
        var everything = prepared.Rounds.SelectMany(round => round.EngineMeasurements).Concat(results.GetWorkloadResultMeasurements());
        var build = BuildResult.Success(GenerateResult.Success(BenchmarkDotNet.Toolchains.ArtifactsPaths.Empty, []));
        Report = new(success: true, benchmark, build, build, [SamePriorityExecutor.ToResult(everything)], metrics: []);
    }

    public BenchmarkReport Report { get; }

    /// <summary>The longest undisturbed sample: a tenth above the lower quartile, but never so low that too few are left.</summary>
    public static double Fence(IReadOnlyList<double> ascending) =>
        Math.Max(DisturbedAbove * ascending[ascending.Count / 4], ascending[Math.Min(ascending.Count, Rigour.FewestSamples) - 1]);

    public Measurement ToMeasurement()
    {
        var statistics = Report.ResultStatistics!;

        // Samples of one round share its moment, so they are less independent than the pooled interval assumes. Rounds are not.
        var betweenRounds =
            _kept.Count >= 6
                ? new Statistics(_kept.Select(round => round.Average(sample => sample.Nanoseconds / sample.Operations)))
                    .ConfidenceInterval
                    .Margin
                : 0;

        // Seven digits are far more than a timing has, and keep the files readable.
        static double Ms(double nanoseconds) => (double)(decimal)(float)(nanoseconds / NanosecondsPerMs);

        return new()
        {
            Id = _case.Definition.Id,
            MeanMs = Ms(statistics.Mean),
            MedianMs = Ms(statistics.Median),
            ErrorMs = Ms(Math.Max(statistics.ConfidenceInterval.Margin, betweenRounds)),
            StdDevMs = Ms(statistics.StandardDeviation),
            MinMs = Ms(statistics.Min),
            MaxMs = Ms(statistics.Max),
            AllocatedBytes = _case.Operation.AllocatedBytes ?? _case.AllocatedBytes / _case.Operation.Count,
            SamplesMs = [.. statistics.OriginalValues.Select(Ms)],
            DisturbedSamples = _taken - statistics.N,
            Work = _case.Definition.Work with
            {
                TokenBytes = _case.Operation.TokenBytes,
                PeakMemoryBytes = _case.Operation.PeakMemoryBytes,
            },
        };
    }
}

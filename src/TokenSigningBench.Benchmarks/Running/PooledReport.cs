using BenchmarkDotNet.Engines;
using BenchmarkDotNet.Reports;
using BenchmarkDotNet.Running;
using BenchmarkDotNet.Toolchains.Results;
using Perfolizer.Mathematics.OutlierDetection;
using Measurement = TokenSigningBench.Core.Runs.Measurement;

namespace TokenSigningBench.Benchmarks.Running;

/// <summary>Joins a case's rounds into one BenchmarkDotNet report, so that its outlier rule and statistics see all the samples.</summary>
internal static class PooledReport
{
    private const double NanosecondsPerMs = 1e6;

    public static BenchmarkReport Create(PreparedCase prepared, BenchmarkCase benchmark)
    {
        var samples = prepared.Rounds.SelectMany(round => round.EngineMeasurements).ToList();
        var result = SamePriorityExecutor.ToResult(new RunResults(samples, OutlierMode.RemoveUpper, GcStats.Empty, ThreadingStats.Empty, 0));
        var build = BuildResult.Success(GenerateResult.Success(BenchmarkDotNet.Toolchains.ArtifactsPaths.Empty, []));
        return new(success: true, benchmark, build, build, [result], metrics: []);
    }

    public static Measurement ToMeasurement(PreparedCase prepared, BenchmarkReport report)
    {
        var statistics = report.ResultStatistics!;

        // Seven digits are far more than a timing has, and keep the files readable.
        static double Ms(double nanoseconds) => (double)(decimal)(float)(nanoseconds / NanosecondsPerMs);

        return new()
        {
            Id = prepared.Definition.Id,
            MeanMs = Ms(statistics.Mean),
            MedianMs = Ms(statistics.Median),
            ErrorMs = Ms(statistics.ConfidenceInterval.Margin),
            StdDevMs = Ms(statistics.StandardDeviation),
            MinMs = Ms(statistics.Min),
            MaxMs = Ms(statistics.Max),
            AllocatedBytes = prepared.Operation.AllocatedBytes ?? prepared.AllocatedBytes / prepared.Operation.Count,
            SamplesMs = [.. statistics.OriginalValues.Select(Ms)],
            Work = prepared.Definition.Work with { TokenBytes = prepared.Operation.TokenBytes, PeakMemoryBytes = prepared.Operation.PeakMemoryBytes },
        };
    }
}

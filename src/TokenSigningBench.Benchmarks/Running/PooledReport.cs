using BenchmarkDotNet.Engines;
using BenchmarkDotNet.Mathematics;
using BenchmarkDotNet.Reports;
using BenchmarkDotNet.Running;
using BenchmarkDotNet.Toolchains.Results;
using Perfolizer.Mathematics.OutlierDetection;
using TokenSigningBench.Common.Statistics;
using Measurement = TokenSigningBench.Benchmarks.Runs.Measurement;
using Sample = BenchmarkDotNet.Reports.Measurement;

namespace TokenSigningBench.Benchmarks.Running;

/// <summary>Joins a case's rounds into one BenchmarkDotNet report, so that its own exports have every sample.</summary>
internal sealed class PooledReport
{
    private const double NanosecondsPerMs = 1e6;

    private readonly PreparedCase _case;
    private readonly List<Sample> _samples;

    public PooledReport(PreparedCase prepared, BenchmarkCase benchmark)
    {
        _case = prepared;
        _samples = [.. prepared.Rounds.SelectMany(round => round.Results.Workload)];
        var results = new RunResults(_samples, OutlierMode.DontRemove, GcStats.Empty, ThreadingStats.Empty, 0);
        var everything = prepared
            .Rounds.SelectMany(round => round.Results.EngineMeasurements)
            .Concat(results.GetWorkloadResultMeasurements());
        var build = BuildResult.Success(GenerateResult.Success(BenchmarkDotNet.Toolchains.ArtifactsPaths.Empty, []));
        Report = new(success: true, benchmark, build, build, [SamePriorityExecutor.ToResult(everything)], metrics: []);
    }

    public BenchmarkReport Report { get; }

    public Measurement ToMeasurement(double contention)
    {
        // Seven digits are far more than a timing has, and keep the files readable.
        static double Ms(double nanoseconds) => (double)(decimal)(float)(nanoseconds / NanosecondsPerMs);

        var operation = _case.Operation;
        var all = _case
            .Rounds.SelectMany(
                round => round.Results.Workload,
                (round, sample) => (round.Number, Time: sample.Nanoseconds / sample.Operations)
            )
            .ToList();
        var sustained = new Statistics(all.Select(sample => sample.Time));
        var fence = operation.Varies ? double.MaxValue : Disturbance.Fence([.. sustained.OriginalValues]);
        var undisturbed = all.FindAll(sample => sample.Time <= fence);
        var times = undisturbed.ConvertAll(sample => sample.Time);
        var statistics = new Statistics(times);
        var wall =
            NanosecondsPerMs * _case.Rounds.Sum(round => round.WallMs) / _samples.Sum(sample => sample.Operations);
        return new()
        {
            Id = _case.Definition.Id,
            Clock = operation.Clock,
            MeanMs = Ms(statistics.Mean),
            MedianMs = Ms(statistics.Median),
            ErrorMs = Ms(statistics.ConfidenceInterval.Margin),
            MedianErrorMs = Ms(times.MedianError()),
            WallMs = Math.Abs((wall / sustained.Mean) - 1) > 0.1 ? Ms(wall) : null,
            Contention = operation.Clock == Clock.Wall ? contention : null,
            StdDevMs = Ms(statistics.StandardDeviation),
            MinMs = Ms(statistics.Min),
            MaxMs = Ms(statistics.Max),
            AllocatedBytes = operation.AllocatedBytes ?? _case.AllocatedBytes / operation.Count,
            SamplesMs = [.. times.Select(Ms)],
            SampleRounds = [.. undisturbed.Select(sample => sample.Number)],
            DisturbedSamples = all.Count - undisturbed.Count,
            Sustained = new(Ms(sustained.Mean), Ms(sustained.StandardDeviation)),
            Work = _case.Definition.Work with
            {
                TokenBytes = operation.TokenBytes,
                PeakMemoryBytes = operation.PeakMemoryBytes,
            },
        };
    }
}

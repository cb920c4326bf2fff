using TokenSigningBench.Core.Statistics;

namespace TokenSigningBench.Core.Timing;

/// <summary>Times work on this machine by a CPU clock, as the median of short slices. A busy machine then gives a quiet one's figure.</summary>
public sealed class Sampler : ISampler
{
    // A thousand times what reading the clock costs.
    private const double SliceMs = 0.5;
    private const double NoisyError = 0.1;

    public static ISampler Instance { get; } = new Sampler();

    public IReadOnlyList<UnitCost> SampleTogether(IReadOnlyList<Workload> workloads, Effort effort)
    {
        foreach (var warmUp in workloads.Select(workload => workload.WarmUp).OfType<Action>())
            Jit.WarmUp(warmUp);

        var all = workloads.Select(workload => new Slices(workload)).ToList();
        var spentMs = 0.0;
        for (var round = 0; spentMs < effort.Ms || (round < effort.Calls && spentMs < effort.MostMs); round++)
            spentMs += all.Shuffle().Sum(slices => slices.Take());
        return [.. all.Select(slices => Summarise(slices.SamplesMs) with { WaitMs = slices.WaitMs })];
    }

    public static UnitCost Summarise(IReadOnlyList<double> samplesMs)
    {
        var (median, mean) = (samplesMs.Median(), samplesMs.Average());
        return new(median, TimingSource.Measured)
        {
            Variation = Math.Sqrt(samplesMs.Average(ms => Math.Pow(ms - mean, 2))) / median,
            IsNoisy = samplesMs.MedianError() > NoisyError * median,
        };
    }

    private sealed class Slices(Workload workload)
    {
        private readonly List<double> _waitsMs = [];
        private int _calls = 1;

        public List<double> SamplesMs { get; } = [];
        public double WaitMs => Math.Max(0, _waitsMs.Average());

        /// <summary>Takes one sample, and returns its CPU time.</summary>
        public double Take()
        {
            var (wallStartMs, startMs) = (Clock.Wall.ReadMs(), workload.Clock.ReadMs());
            for (var call = 0; call < _calls; call++)
                workload.Run();
            var sliceMs = Math.Max(workload.Clock.ReadMs() - startMs, 1e-6);

            _waitsMs.Add((Clock.Wall.ReadMs() - wallStartMs - sliceMs) / _calls);
            SamplesMs.Add(sliceMs / _calls);
            _calls *= sliceMs < SliceMs ? 2 : 1;
            return sliceMs;
        }
    }
}

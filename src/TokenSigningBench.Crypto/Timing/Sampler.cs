using TokenSigningBench.Common.Statistics;

namespace TokenSigningBench.Crypto.Timing;

/// <summary>
/// Times work as the median of its undisturbed slices, by a CPU clock unless the work is done elsewhere.
/// </summary>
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

        // The process's own clock would count the other threads' work.
        using var others =
            effort.KeepsCoresBusy && workloads.All(workload => workload.Clock == Clock.ThreadCpu)
                ? new BusyCores()
                : null;
        var all = workloads.Select(workload => new Slices(workload)).ToList();
        var spentMs = 0.0;
        for (var round = 0; spentMs < effort.Ms || (round < effort.Calls && spentMs < effort.MostMs); round++)
            spentMs += all.Shuffle().Sum(slices => slices.Take());
        return all.ConvertAll(slices => slices.Cost());
    }

    public static UnitCost Summarise(IReadOnlyList<double> samplesMs, bool varies = false)
    {
        var fence = varies ? double.MaxValue : Disturbance.Fence(samplesMs);
        var undisturbed = samplesMs.Where(ms => ms <= fence).ToList();
        var (median, mean) = (undisturbed.Median(), samplesMs.Average());
        return new(median, TimingSource.Measured)
        {
            Slowdown = Math.Max(1, mean / median),
            Variation = Math.Sqrt(samplesMs.Average(ms => Math.Pow(ms - mean, 2))) / mean,
            IsNoisy =
                undisturbed.MedianError() > NoisyError * median
                || undisturbed.Count < Disturbance.LeastShare * samplesMs.Count,
        };
    }

    private sealed class Slices(Workload workload)
    {
        private readonly List<double> _wholesMs = [];
        private readonly List<double> _piecesMs = [];
        private double _cpuMs;
        private double _wallMs;
        private int _calls = 1;
        private Clock _clock = workload.Clock;

        /// <summary>
        /// Makes the whole call first, and later only pieces if it has them. Returns the CPU time that it spent.
        /// </summary>
        public double Take()
        {
            var (wallStartMs, startMs) = (Clock.Wall.ReadMs(), _cpuMs);
            if (workload.Piece is { } piece && _wholesMs.Count > 0)
            {
                for (var taken = 0; taken < piece.InWhole; taken++)
                    _piecesMs.Add(Time(piece.Run, 1) * piece.InWhole);
            }
            else
            {
                _wholesMs.Add(Time(workload.Run, _calls));
                _calls *= _calls * _wholesMs[^1] < SliceMs ? 2 : 1;
            }

            _wallMs += Clock.Wall.ReadMs() - wallStartMs;
            var spentMs = _cpuMs - startMs;
            if (
                _wholesMs is [var firstMs]
                && _piecesMs.Count == 0
                && WorkElsewhere.NeedsWallClock(_clock, firstMs, workload.Run)
            )
            {
                (_clock, _cpuMs, _wallMs) = (Clock.Wall, 0, 0);
                _wholesMs.Clear();
                return Take();
            }

            return spentMs;
        }

        public UnitCost Cost()
        {
            var cost = Summarise([.. _wholesMs, .. _piecesMs], workload.Varies);
            return cost with
            {
                WaitMs = cost.Ms * Math.Max(0, (_wallMs / _cpuMs) - 1),
                IsElsewhere = _clock != workload.Clock,
            };
        }

        private double Time(Action run, int calls)
        {
            var startMs = _clock.ReadMs();
            for (var call = 0; call < calls; call++)
                run();
            var ms = Math.Max(_clock.ReadMs() - startMs, 1e-6);
            _cpuMs += ms;
            return ms / calls;
        }
    }
}

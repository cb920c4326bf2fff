using System.Diagnostics;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Timing;

/// <summary>Times work on this machine, as the median of its calls.</summary>
public sealed class Sampler : ISampler
{
    public static Sampler Instance { get; } = new();

    public UnitCost Sample(Workload workload, Effort effort)
    {
        if (workload.WarmUp is { } warmUp)
            Jit.WarmUp(warmUp);

        List<double> samples = [];
        var spentMs = 0.0;
        while (spentMs < effort.Ms || (samples.Count < effort.Calls && spentMs < effort.MostMs))
        {
            var started = Stopwatch.GetTimestamp();
            workload.Run();
            samples.Add(Stopwatch.GetElapsedTime(started).TotalMilliseconds);
            spentMs += samples[^1];
        }

        return new(samples.Median(), TimingSource.Measured);
    }
}

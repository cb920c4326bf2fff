using System.Runtime.InteropServices;
using Microsoft.Diagnostics.Tracing.Etlx;

namespace TokenSigningBench.Diagnostics.Reading.DotNet;

/// <summary>
/// The times at which all of a process's threads were stopped: by the collector, by the sampler, or from outside.
/// </summary>
/// <param name="paused">Is given each pause that is not the sampler's.</param>
internal sealed class RuntimePauses(Action<Interval> paused)
{
    // The sampler raises an event each millisecond, and a CPU quota holds it back for 100 at most.
    private const double StandstillMs = 250;

    private double? _collectingSinceMs;
    private (int Thread, double SinceMs) _sampling;
    private double _samplingMs;

    public double LatestMs { get; private set; }

    public bool WasSampled { get; private set; }

    public Interval? LastStandstill { get; private set; }

    public double LongestStandstillMs { get; private set; }

    public Dictionary<CallStackIndex, int> CollectionTriggers { get; } = [];

    /// <summary>The share of the time for which the sampler has stopped managed code.</summary>
    public double SamplingShare => _samplingMs / Math.Max(1, LatestMs);

    /// <summary>The process has raised an event, of any kind.</summary>
    public void Heard(double atMs)
    {
        if (WasSampled && _collectingSinceMs is null && atMs - LatestMs > StandstillMs)
        {
            paused(LastStandstill = new(IntervalKind.Standstill, LatestMs, atMs));
            LongestStandstillMs = Math.Max(LongestStandstillMs, atMs - LatestMs);
        }

        LatestMs = Math.Max(LatestMs, atMs);
    }

    public void CollectionTriggered(CallStackIndex stack) =>
        CollectionsMarshal.GetValueRefOrAddDefault(CollectionTriggers, stack, out _)++;

    public void Suspending(EventOrigin at, bool toCollect)
    {
        if (toCollect)
            _collectingSinceMs ??= at.Ms;
        else
            _sampling = (at.Thread, at.Ms);
    }

    public void Sampled() => WasSampled = true;

    public void Resumed(EventOrigin at)
    {
        // A collection that waited for the sampler goes on after the sampler has let go.
        if (at.Thread == _sampling.Thread)
        {
            _samplingMs +=
                _collectingSinceMs is null && !(LastStandstill?.EndMs > _sampling.SinceMs)
                    ? at.Ms - _sampling.SinceMs
                    : 0;
        }
        else if (_collectingSinceMs is { } startMs)
        {
            paused(new(IntervalKind.Collecting, startMs, at.Ms));
            _collectingSinceMs = null;
        }
    }
}

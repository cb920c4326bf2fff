using System.Diagnostics.Metrics;

namespace TokenSigningBench.Pbkdf2.Pooling;

/// <summary>A pool's instruments. They are read only when a listener asks.</summary>
internal sealed class PoolMetrics : IDisposable
{
    private readonly Meter _meter;

    public PoolMetrics(Pbkdf2Pool pool, JobQueue[] queues)
    {
        _meter = new(new MeterOptions(Pbkdf2Pool.MeterName) { Scope = pool });
        _meter.CreateObservableUpDownCounter(
            "pbkdf2.pool.queue.length",
            () => queues.Sum(queue => queue.State.Waiting),
            "{derivation}",
            "Waiting for a lane."
        );
        _meter.CreateObservableUpDownCounter(
            "pbkdf2.pool.lanes.busy",
            () => queues.Sum(queue => queue.State.Running),
            "{lane}",
            "Holding a derivation."
        );
        _meter.CreateObservableUpDownCounter(
            "pbkdf2.pool.lanes.open",
            () => queues.Sum(queue => queue.State.OpenLanes),
            "{lane}",
            "Running, busy or not."
        );
        _meter.CreateObservableCounter(
            "pbkdf2.pool.refused",
            () => queues.Sum(queue => queue.State.Refused),
            "{derivation}",
            "Refused by a full pool."
        );
    }

    public void Dispose() => _meter.Dispose();
}

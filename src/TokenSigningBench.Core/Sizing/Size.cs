using TokenSigningBench.Core.Reports;

namespace TokenSigningBench.Core.Sizing;

/// <summary>The cores for a peak. With several nodes, every figure but the cores is for the moment when one is lost.</summary>
/// <param name="Cores">Null if no number of cores would do; <paramref name="Obstacle"/> then says why.</param>
/// <param name="RunawayPerSecond">The rate of the leading kind, with the others in proportion, at which the queue grows without end.</param>
/// <param name="HashMemoryBytes">For each node, with every core hashing at once.</param>
public sealed record Size(int? Cores, int? CoresPerNode, double BusyCores, double? Utilisation, double? P95Ms, double? RunawayPerSecond, double? HashMemoryBytes, string? Obstacle)
{
    private const double MostCores = 20_000;

    public static Size For(IReadOnlyList<Demand> demands, Goal goal)
    {
        var (growth, serving) = (1 + goal.Headroom, Math.Max(1, goal.Nodes - 1));
        Traffic[] perNode = [.. demands.Select(demand => new Traffic(demand.PerSecond * growth / serving, demand.CpuMs))];
        var (leading, busy) = (goal.Leading(demands), new QueueModel(perNode, 1).BusyCores * serving);
        var (ownMs, signatures) = (goal.OwnMs(leading), demands.Sum(demand => demand.PerSecond * demand.Signatures));
        var obstacle = ownMs > goal.P95Ms
            ? $"One {leading.Kind} takes {Format.Time(ownMs)} with no queue, and the p95 target is {Format.Time(goal.P95Ms)}. Cores cannot shorten one request: make it cheaper, or raise --p95."
            : signatures * growth >= goal.SignerQuota
            ? $"The peak needs {Format.Number(signatures * growth)} signatures a second, and the signer's quota is {Format.Trimmed(goal.SignerQuota!.Value)}. " +
                $"The quota, not the cores, limits you to {Format.Number(leading.PerSecond * goal.SignerQuota.Value / signatures)} {leading.Kind} requests a second."
            : busy > MostCores ? $"The work alone is {Format.Whole(busy)} cores, and the limit is {Format.Whole(MostCores)}. Check the rates and their units."
            : null;
        if (obstacle is not null)
            return new(null, null, busy, null, null, null, null, obstacle);

        // With enough cores under 5% of requests wait at all, so this ends.
        var cores = (int)Math.Floor(busy / serving) + 1;
        while (ownMs + new QueueModel(perNode, cores).P95WaitMs > goal.P95Ms)
            cores++;

        var queue = new QueueModel(perNode, cores);
        var runaway = leading.PerSecond * Math.Min(growth / queue.Utilisation, goal.SignerQuota / signatures ?? double.MaxValue);
        return new(cores * goal.Nodes, cores, busy, queue.Utilisation, ownMs + queue.P95WaitMs, runaway, goal.HashMemoryBytes > 0 ? goal.HashMemoryBytes * cores : null, null);
    }
}

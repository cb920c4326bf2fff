using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Sizing;

/// <summary>The cores for a peak. With several nodes, every figure but the cores is for the moment when one is lost.</summary>
/// <param name="Cores">Null if no number of cores would do; <paramref name="Obstacle"/> then says why.</param>
/// <param name="RunawayPerSecond">
/// The rate of the leading kind, with the others in proportion, at which the queue grows without end.
/// </param>
/// <param name="HashMemoryBytes">For each node, with every core hashing at once.</param>
public sealed record CoreCount(
    int? Cores,
    int? CoresPerNode,
    double BusyCores,
    double? Utilisation,
    double? P95Ms,
    double? RunawayPerSecond,
    double? HashMemoryBytes,
    string? Obstacle
)
{
    private const double MostCores = 20_000;

    /// <summary>The p95 on the same cores, if the requests under way share them and do not take turns.</summary>
    public double? SharedP95Ms { get; init; }

    /// <summary>The cores that hold the target in either case.</summary>
    public int? SharedCores { get; init; }

    public static CoreCount For(IReadOnlyList<Demand> demands, Goal goal)
    {
        var (growth, serving) = (1 + goal.Headroom, Math.Max(1, goal.Nodes - 1));
        Traffic[] perNode = [.. demands.Select(demand => new Traffic(demand.PerSecond * growth / serving, demand.CpuMs))];
        var (leading, busy) = (goal.Leading(demands), new QueueModel(perNode, 1).BusyCores * serving);
        var (ownMs, signatures) = (goal.OwnMs(leading), demands.Sum(demand => demand.PerSecond * demand.Signatures));
        var obstacle =
            ownMs > goal.P95Ms
                ? $"One {leading.Kind} takes {Format.Time(ownMs)} with no queue, and the p95 target is {Format.Time(goal.P95Ms)}. "
                    + "Cores cannot shorten one request: make it cheaper, or raise --p95."
            : signatures * growth >= goal.SignerQuota
                ? $"The peak needs {Format.Number(signatures * growth)} signatures a second, "
                    + $"and the signer's quota is {Format.Trimmed(goal.SignerQuota!.Value)}. "
                    + "The quota, not the cores, limits you to "
                    + $"{Format.Number(leading.PerSecond * goal.SignerQuota.Value / signatures)} {leading.Kind} requests a second."
            : busy > MostCores
                ? $"The work alone is {Format.Whole(busy)} cores, and the limit is {Format.Whole(MostCores)}. "
                    + "Check the rates and their units."
            : null;
        if (obstacle is not null)
            return new(null, null, busy, null, null, null, null, obstacle);

        double InTurnMs(int cores) => ownMs + new QueueModel(perNode, cores).P95WaitMs;
        double SharedMs(int cores) => ownMs + (leading.CpuMs * (new QueueModel(perNode, cores).P95Slowdown - 1));

        // With enough cores hardly a request is held up, so this ends.
        int Fewest(int from, Func<int, double> p95Ms) => Enumerable.InfiniteSequence(from, 1).First(cores => p95Ms(cores) <= goal.P95Ms);

        var cores = Fewest((int)Math.Floor(busy / serving) + 1, InTurnMs);
        var queue = new QueueModel(perNode, cores);
        var runaway = leading.PerSecond * Math.Min(growth / queue.Utilisation, goal.SignerQuota / signatures ?? double.MaxValue);
        return new(
            cores * goal.Nodes,
            cores,
            busy,
            queue.Utilisation,
            InTurnMs(cores),
            runaway,
            goal.HashMemoryBytes > 0 ? goal.HashMemoryBytes * cores : null,
            null
        )
        {
            SharedP95Ms = SharedMs(cores),
            SharedCores = Fewest(cores, SharedMs) * goal.Nodes,
        };
    }
}

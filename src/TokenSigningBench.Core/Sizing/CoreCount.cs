using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Sizing;

/// <summary>The fewest cores that hold the target. With several nodes, the other figures are for the moment when one is lost.</summary>
/// <param name="P95Ms">If requests take turns.</param>
/// <param name="SharedP95Ms">On the same cores, if the requests under way share them.</param>
/// <param name="SharedCores">The cores that hold the target in either case.</param>
/// <param name="RunawayPerSecond">The leading kind's rate, with the others in proportion, at which the queue grows without end.</param>
public sealed record CoreFit(
    int Cores,
    int CoresPerNode,
    double Utilisation,
    double P95Ms,
    double SharedP95Ms,
    int SharedCores,
    double RunawayPerSecond
);

/// <summary>The cores for a peak, or why no number of cores would do.</summary>
public sealed record CoreCount(double BusyCores, CoreFit? Fit, string? Obstacle)
{
    private const double MostCores = 20_000;

    public int? Cores => Fit?.Cores;

    public static CoreCount For(IReadOnlyList<Demand> demands, Goal goal)
    {
        var growth = 1 + goal.Headroom;
        var servingNodes = Math.Max(1, goal.Nodes - 1);
        Traffic[] perNode = [.. demands.Select(demand => new Traffic(demand.PerSecond * growth / servingNodes, demand.CpuMs))];
        var busyPerNode = new QueueModel(perNode, 1).BusyCores;
        var busy = busyPerNode * servingNodes;
        var leading = goal.Leading(demands);
        var signatures = demands.Sum(demand => demand.PerSecond * demand.Signatures);
        if (FindObstacle(leading, signatures, busy, goal) is { } obstacle)
            return new(busy, null, obstacle);

        double InTurnMs(int cores) => goal.OwnMs(leading) + new QueueModel(perNode, cores).P95WaitMs;
        double SharedMs(int cores) => goal.OwnMs(leading) + (leading.CpuMs * (new QueueModel(perNode, cores).P95Slowdown - 1));

        // With enough cores hardly a request is held up, so this ends.
        int Fewest(int from, Func<int, double> p95Ms) => Enumerable.InfiniteSequence(from, 1).First(cores => p95Ms(cores) <= goal.P95Ms);
        var each = Fewest((int)Math.Floor(busyPerNode) + 1, InTurnMs);
        var utilisation = busyPerNode / each;
        var runaway = leading.PerSecond * Math.Min(growth / utilisation, goal.SignerQuota / signatures ?? double.MaxValue);
        return new(
            busy,
            new(each * goal.Nodes, each, utilisation, InTurnMs(each), SharedMs(each), Fewest(each, SharedMs) * goal.Nodes, runaway),
            null
        );
    }

    private static string? FindObstacle(Demand leading, double signaturesPerSecond, double busyCores, Goal goal)
    {
        if (goal.OwnMs(leading) > goal.P95Ms)
        {
            return $"One {leading.Kind} takes {Format.Time(goal.OwnMs(leading))} with no queue, and the p95 target is {Format.Time(goal.P95Ms)}. "
                + "Cores cannot shorten one request: make it cheaper, or raise --p95.";
        }

        var signaturesAtPeak = signaturesPerSecond * (1 + goal.Headroom);
        if (goal.SignerQuota is { } quota && signaturesAtPeak >= quota)
        {
            return $"The peak needs {Format.Number(signaturesAtPeak)} signatures a second, and the signer's quota is {Format.Trimmed(quota)}. "
                + $"The quota, not the cores, limits you to {Format.Number(leading.PerSecond * quota / signaturesPerSecond)} {leading.Kind} requests a second.";
        }

        return busyCores > MostCores
            ? $"The work alone is {Format.Whole(busyCores)} cores, and the limit is {Format.Whole(MostCores)}. Check the rates and their units."
            : null;
    }
}

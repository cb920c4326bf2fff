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

/// <summary>The cores to deploy: they hold the target with interleaved requests of varying cost, and are no busier than the goal allows.</summary>
public sealed record Recommendation(int Cores, int CoresPerNode, double Utilisation, double P95Ms, double RunawayPerSecond);

/// <summary>The cores for a peak, or why no number of cores would do.</summary>
public sealed record CoreCount(double BusyCores, CoreFit? Fit, Recommendation? Recommended, string? Obstacle)
{
    private const double MostCores = 20_000;

    // More cores only approach the p95 of a request that runs alone, so a target must lie a little above it.
    private const double SearchMargin = 1.001;

    public int? Cores => Fit?.Cores;

    /// <summary>The bare minimum is for undisturbed cores. The recommendation allows for the slow moments that the timings saw.</summary>
    public static CoreCount For(IReadOnlyList<Demand> demands, Goal goal)
    {
        var sustained = AtCost([.. demands.Select(demand => demand.Sustained())], goal);
        var undisturbed = AtCost(demands, goal);
        return undisturbed.Fit is null
            ? undisturbed
            : undisturbed with
            {
                Recommended = sustained.Recommended,
                Obstacle = sustained.Obstacle,
            };
    }

    private static CoreCount AtCost(IReadOnlyList<Demand> demands, Goal goal)
    {
        var growth = 1 + goal.Headroom;
        var servingNodes = Math.Max(1, goal.Nodes - 1);
        Traffic[] perNode = [.. demands.Select(demand => new Traffic(demand.PerSecond * growth / servingNodes, demand.CpuMs))];
        var busyPerNode = new QueueModel(perNode, 1).BusyCores;
        var busy = busyPerNode * servingNodes;
        var leading = goal.Leading(demands);
        var signatures = demands.Sum(demand => demand.PerSecond * demand.Signatures);
        if (FindObstacle(leading, signatures, busy, goal) is { } obstacle)
            return new(busy, null, null, obstacle);

        double InTurnMs(int cores) => goal.OwnMs(leading) + new QueueModel(perNode, cores).P95WaitMs;
        double SharedMs(int cores) => goal.OwnMs(leading) + (leading.CpuMs * (new QueueModel(perNode, cores).P95Slowdown - 1));

        // A slow moment stretches a pooled hash's whole pass, and a queue only its share of the CPU.
        var ownStretch = new QueueModel([], 1).P95Stretch(leading.Variation) - 1;
        var ownMs = goal.OwnMs(leading) + (leading.InLaneMs * ownStretch);
        double VaryingMs(int cores) => ownMs + (leading.CpuMs * (new QueueModel(perNode, cores).P95Stretch(leading.Variation) - 1));
        double Runaway(int cores) =>
            leading.PerSecond * Math.Min(growth / (busyPerNode / cores), goal.SignerQuota / signatures ?? double.MaxValue);

        // With enough cores hardly a request is held up, so this ends.
        int Fewest(int from, Func<int, double> p95Ms) => Enumerable.InfiniteSequence(from, 1).First(cores => p95Ms(cores) <= goal.P95Ms);
        var each = Fewest((int)Math.Floor(busyPerNode) + 1, InTurnMs);
        var shared = Fewest(each, SharedMs);
        var fit = new CoreFit(
            each * goal.Nodes,
            each,
            busyPerNode / each,
            InTurnMs(each),
            SharedMs(each),
            shared * goal.Nodes,
            Runaway(each)
        );

        var aloneMs = ownMs + (leading.CpuMs * ownStretch);
        if (aloneMs * (leading.Variation > 0 ? SearchMargin : 1) > goal.P95Ms)
        {
            var tooVariable =
                $"The cost of a {leading.Kind} varies so much that its p95 is {Format.Time(aloneMs)} with no queue, "
                + $"and the target is {Format.Time(goal.P95Ms)}. Cores cannot shorten one request: make it cheaper, or raise --p95.";
            return new(busy, fit, null, tooVariable);
        }

        // Rounded first, so that 7 busy cores at 70% are 10 and not 11.
        var withinUtilisation = (int)Math.Ceiling(Math.Round(busyPerNode / goal.Utilisation, 9));
        var advised = Fewest(Math.Max(shared, withinUtilisation), VaryingMs);
        return new(busy, fit, new(advised * goal.Nodes, advised, busyPerNode / advised, VaryingMs(advised), Runaway(advised)), null);
    }

    private static string? FindObstacle(Demand leading, double signaturesPerSecond, double busyCores, Goal goal)
    {
        if (goal.OwnMs(leading) > goal.P95Ms)
        {
            return $"One {leading.Kind} takes {Format.Time(goal.OwnMs(leading))} with no queue, and the p95 target is {Format.Time(goal.P95Ms)}. "
                + (
                    leading.InLaneMs > 0
                        ? "That is with the pool's lanes full: for so short a time, size with --hasher fast."
                        : "Cores cannot shorten one request: make it cheaper, or raise --p95."
                );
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

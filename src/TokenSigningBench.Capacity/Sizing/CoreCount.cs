using TokenSigningBench.Common.Statistics;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Capacity.Sizing;

/// <summary>The cores to deploy. With several nodes, the other figures are for the moment when one is lost.</summary>
/// <param name="RunawayPerSecond">
/// The leading kind's rate, with the others in proportion, at which the queue grows without end.
/// </param>
public sealed record Recommendation(
    int Cores,
    int CoresPerNode,
    double Utilisation,
    double P95Ms,
    double RunawayPerSecond
);

/// <summary>
/// The fewest cores that hold the target and are no busier than the goal allows, or why no number of cores would do.
/// </summary>
public sealed record CoreCount(double BusyCores, Recommendation? Recommended, string? Obstacle)
{
    private const double MostCores = 20_000;

    // More cores only approach the p95 of a request that runs alone, so a target must lie a little above it.
    private const double SearchMargin = 1.001;

    public static CoreCount For(IReadOnlyList<Demand> demands, Goal goal)
    {
        var growth = 1 + goal.Headroom;
        var servingNodes = Math.Max(1, goal.Nodes - 1);
        Traffic[] perNode =
        [
            .. demands.Select(demand => new Traffic(demand.PerSecond * growth / servingNodes, demand.CpuMs)),
        ];
        var busyPerNode = new QueueModel(perNode, 1).BusyCores;
        var busy = busyPerNode * servingNodes;
        var leading = goal.Leading(demands);
        var signatures = demands.Sum(demand => demand.PerSecond * demand.Signatures);

        // A slow moment stretches a pooled hash's whole pass, and a queue only its share of the CPU.
        var ownStretch = new QueueModel([], 1).P95Stretch(leading.Variation) - 1;
        var ownMs = goal.OwnMs(leading) + (leading.InLaneMs * ownStretch);
        var aloneMs = (ownMs + (leading.CpuMs * ownStretch)) * (leading.Variation > 0 ? SearchMargin : 1);
        if ((TooSlowAlone(leading, aloneMs, goal) ?? PastLimit(leading, signatures, busy, goal)) is { } obstacle)
            return new(busy, null, obstacle);

        double P95Ms(int cores) =>
            ownMs + (leading.CpuMs * (new QueueModel(perNode, cores).P95Stretch(leading.Variation) - 1));

        // Rounded first, so that 7 busy cores at 70% are 10 and not 11. With enough cores hardly a request is held up,
        // so the search ends.
        var withinUtilisation = Math.Max(1, (int)Math.Ceiling(Math.Round(busyPerNode / goal.Utilisation, 9)));
        var each = Enumerable.InfiniteSequence(withinUtilisation, 1).First(cores => P95Ms(cores) <= goal.P95Ms);
        var utilisation = busyPerNode / each;

        // The rate can rise until the cores are full, the signer is, or the server levels off.
        var mostGrowth = Math.Min(growth / utilisation, (goal.SignerQuota / signatures) ?? double.MaxValue);
        var runawayPerSecond = Math.Min(leading.PerSecond * mostGrowth, leading.CeilingPerSecond ?? double.MaxValue);
        return new(busy, new(each * goal.Nodes, each, utilisation, P95Ms(each), runawayPerSecond), null);
    }

    private static string? TooSlowAlone(Demand leading, double aloneMs, Goal goal)
    {
        if (aloneMs <= goal.P95Ms)
            return null;

        var target = $"the p95 target is {Format.Time(goal.P95Ms)}";
        if (leading.WaitMs > aloneMs / 3)
        {
            return $"One {leading.Kind} takes {Format.Time(aloneMs)} with no queue, "
                + $"of which {Format.Time(leading.WaitMs)} is waiting and not computing, and {target}. "
                + $"Cores cannot shorten a wait. To name it, run {goal.DiagnoseCommand}";
        }

        var remedy =
            leading.InLaneMs > 0
                ? "That is with the pool's lanes full: for so short a time, size with --hasher fast."
                : "Cores cannot shorten one request: make it cheaper, or raise --p95.";
        return goal.OwnMs(leading) > goal.P95Ms
            ? $"One {leading.Kind} takes {Format.Time(goal.OwnMs(leading))} with no queue, and {target}. {remedy}"
            : $"The cost of a {leading.Kind} varies so much that its p95 is {Format.Time(aloneMs)} with no queue, "
                + $"and {target}. {remedy}";
    }

    private static string? PastLimit(Demand leading, double signaturesPerSecond, double busyCores, Goal goal)
    {
        var signaturesAtPeak = signaturesPerSecond * (1 + goal.Headroom);
        if (goal.SignerQuota is { } quota && signaturesAtPeak >= quota)
        {
            return $"The peak needs {Format.Number(signaturesAtPeak)} signatures a second, "
                + $"and the signer's limit is {Format.Trimmed(quota)}. The signer, not the cores, "
                + $"limits you to {Format.Number(leading.PerSecond * quota / signaturesPerSecond)} "
                + $"{leading.Kind} requests a second.";
        }

        var peakPerSecond = leading.PerSecond * (1 + goal.Headroom);
        if (leading.CeilingPerSecond is { } ceiling && peakPerSecond > goal.Utilisation * ceiling)
        {
            return $"The server levelled off at {Format.Number(ceiling)} logins a second with CPU to spare, "
                + $"and the peak must stay under {Format.Percent(goal.Utilisation)} of that. "
                + (
                    goal.SharedAccounts
                        ? "The logins shared an account, which may be all that held them up: give --accounts FILE. "
                            + "If not, it is "
                        : "Something else is the limit: "
                )
                + "a lock, a pool or the database. More nodes help only if each has its own. "
                + $"To name it, run {goal.DiagnoseCommand} --concurrency 24";
        }

        return busyCores > MostCores
            ? $"The work alone is {Format.Whole(busyCores)} cores, and the limit is {Format.Whole(MostCores)}. "
                + "Check the rates and their units."
            : null;
    }
}

namespace TokenSigningBench.Common.Statistics;

/// <summary>A kind of request: Poisson arrivals, each at a constant cost.</summary>
public readonly record struct Traffic(double PerSecond, double CpuMs);

/// <summary>Requests that share cores, as in a server that does not limit how many are under way.</summary>
public sealed class QueueModel(IReadOnlyList<Traffic> traffic, int cores)
{
    /// <summary>
    /// For a whole request's CPU time, which has no samples of its own. A hash's varies by about this much on a shared
    /// host.
    /// </summary>
    public const double UsualVariation = 0.15;

    /// <summary>The cores that the work keeps busy.</summary>
    public double BusyCores { get; } = traffic.Sum(kind => kind.PerSecond * kind.CpuMs / 1000);

    public double Utilisation => BusyCores / cores;

    /// <summary>
    /// The factor by which 95% of requests are slowed at most, if all that are under way share the cores (processor
    /// sharing). Their number is then distributed as in M/M/c, whatever they cost (Cohen, 1979), and each is taken to
    /// keep the company that it found. The tests hold it against a simulation.
    /// </summary>
    public double P95Slowdown
    {
        get
        {
            if (Utilisation >= 1)
                return double.PositiveInfinity;

            // A request is slowed by those that it finds and by those that find it, so about twice this share are
            // slowed at all.
            var findsFull = ErlangC();
            if (findsFull <= 0.025)
                return 1;

            // The half is for the request itself, less the rounding of a whole number of others.
            var beyondCores = (Math.Log(0.05 / findsFull) / Math.Log(Utilisation)) + 0.5;
            return Math.Max(1, 1 + (beyondCores / cores));
        }
    }

    /// <summary>
    /// The same as <see cref="P95Slowdown"/>, as a multiple of the mean cost, for a request whose own cost is
    /// log-normal. Under processor sharing the company that it keeps does not depend on its cost, so the two
    /// distributions multiply.
    /// </summary>
    /// <param name="variation">The standard deviation of its cost, as a share of the mean.</param>
    public double P95Stretch(double variation)
    {
        if (variation == 0 || Utilisation >= 1)
            return P95Slowdown;

        var findsFull = ErlangC();
        double SlowedBeyond(double factor) =>
            factor < 1 ? 1 : Math.Min(1, findsFull * Math.Min(2, Math.Pow(Utilisation, ((factor - 1) * cores) - 0.5)));

        // The normal distribution from -4 to 4 standard deviations, in even steps.
        var sigma = Math.Sqrt(Math.Log(1 + (variation * variation)));
        var costs = Enumerable
            .Range(-200, 401)
            .Select(step => step / 50.0)
            .Select(z => (Multiple: Math.Exp((sigma * z) - (sigma * sigma / 2)), Weight: Math.Exp(-z * z / 2)))
            .ToList();
        var allowed = 0.05 * costs.Sum(cost => cost.Weight);
        bool IsPast(double stretch) =>
            costs.Sum(cost => cost.Weight * SlowedBeyond(stretch / cost.Multiple)) <= allowed;
        return Bisect(2 * costs[^1].Multiple * P95Slowdown, IsPast);
    }

    // The chance of having to wait in M/M/c, by the recurrence for Erlang B, which cannot overflow.
    private double ErlangC()
    {
        var blocked = 1.0;
        for (var servers = 1; servers <= cores; servers++)
            blocked = BusyCores * blocked / (servers + (BusyCores * blocked));
        return blocked / (1 - (Utilisation * (1 - blocked)));
    }

    private static double Bisect(double high, Func<double, bool> isPast)
    {
        var low = 0.0;
        for (var i = 0; i < 60; i++)
        {
            var middle = (low + high) / 2;
            (low, high) = isPast(middle) ? (low, middle) : (middle, high);
        }

        return high;
    }
}

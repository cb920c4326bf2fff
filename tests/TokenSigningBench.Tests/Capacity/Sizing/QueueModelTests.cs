using TokenSigningBench.Common.Statistics;

namespace TokenSigningBench.Tests.Capacity.Sizing;

public sealed class QueueModelTests
{
    private const double LoginMs = 100;

    public static TheoryData<int, double, bool> Queues =>
        new()
        {
            { 1, 0.02, false },
            { 1, 0.3, false },
            { 1, 0.7, false },
            { 2, 0.9, false },
            { 8, 0.7, false },
            { 32, 0.95, false },
            { 1, 0.7, true },
            { 4, 0.85, true },
        };

    [Theory]
    [MemberData(nameof(Queues))]
    public void The_p95_agrees_with_a_simulation_of_sharing_the_cores(int cores, double utilisation, bool mixed)
    {
        var traffic = Mix(cores, utilisation, mixed);

        Assert.InRange(
            LoginMs * new QueueModel(traffic, cores).P95Slowdown / SharedP95Ms(traffic, cores, variation: 0),
            0.9,
            1.1
        );
    }

    [Theory]
    [InlineData(1, 0.02, 0.5)]
    [InlineData(1, 0.7, 0.1)]
    [InlineData(1, 0.7, 0.5)]
    [InlineData(2, 0.5, 0.3)]
    [InlineData(8, 0.7, 0.3)]
    [InlineData(32, 0.7, 0.5)]
    public void The_p95_agrees_with_a_simulation_of_a_cost_that_varies(int cores, double utilisation, double variation)
    {
        var traffic = Mix(cores, utilisation, mixed: false);

        Assert.InRange(
            LoginMs * new QueueModel(traffic, cores).P95Stretch(variation) / SharedP95Ms(traffic, cores, variation),
            0.9,
            1.1
        );
    }

    private static double SharedP95Ms(Traffic[] traffic, int cores, double variation)
    {
        var (random, sigma) = (new Random(2), Math.Sqrt(Math.Log(1 + (variation * variation))));
        double Normal() => Math.Sqrt(-2 * Math.Log(1 - random.NextDouble())) * Math.Cos(Math.Tau * random.NextDouble());

        // All that are under way advance alike, so one clock of CPU time received says when each ends.
        var underWay = new PriorityQueue<(double At, double CpuMs), double>();
        List<double> logins = [];
        var (now, received) = (0.0, 0.0);
        double Slowdown() => Math.Max(1, (double)underWay.Count / cores);
        foreach (var arrival in Arrivals(traffic))
        {
            while (
                underWay.TryPeek(out var first, out var endsAt)
                && now + ((endsAt - received) * Slowdown()) is var end
                && end <= arrival.At
            )
            {
                (now, received) = (end, endsAt);
                if (underWay.Dequeue().CpuMs == LoginMs)
                    logins.Add(now - first.At);
            }

            (now, received) = (arrival.At, received + ((arrival.At - now) / Slowdown()));
            underWay.Enqueue(arrival, received + (arrival.CpuMs * Math.Exp((sigma * Normal()) - (sigma * sigma / 2))));
        }

        return P95(logins);
    }

    private static Traffic[] Mix(int cores, double utilisation, bool mixed)
    {
        var rate = 1000 * cores * utilisation / LoginMs;
        return mixed ? [new(0.8 * rate, LoginMs), new(4 * rate, LoginMs / 20)] : [new(rate, LoginMs)];
    }

    private static IEnumerable<(double At, double CpuMs)> Arrivals(Traffic[] traffic)
    {
        var (random, now, total) = (new Random(1), 0.0, traffic.Sum(kind => kind.PerSecond));
        for (var i = 0; i < 600_000; i++)
        {
            now -= 1000 * Math.Log(1 - random.NextDouble()) / total;
            yield return (now, (random.NextDouble() * total < traffic[0].PerSecond ? traffic[0] : traffic[^1]).CpuMs);
        }
    }

    private static double P95(IEnumerable<double> values)
    {
        var sorted = values.Order().ToList();
        return sorted[sorted.Count * 95 / 100];
    }
}

using System.Diagnostics;

namespace Apps.Shared;

/// <summary>
/// Switches faults on, and keeps what each truly cost. Work is timed by a scope and not by a wrapper, so that the
/// timing puts no frame on the stacks that a tracer sees.
/// </summary>
internal static class Planted
{
    private static readonly Dictionary<string, TimeSpan> Costs = [];
    private static int _logins;
    private static bool _countsOnlyTagged;

    public static void AddFaults(
        this WebApplicationBuilder builder,
        Dictionary<string, Action<WebApplicationBuilder>> catalogue
    )
    {
        foreach (var name in (builder.Configuration["Faults"] ?? "").Split(',', StringSplitOptions.RemoveEmptyEntries))
        {
            if (!catalogue.TryGetValue(name, out var add))
            {
                throw new InvalidOperationException(
                    $"There is no fault '{name}'. Choose from {string.Join(", ", catalogue.Keys)}."
                );
            }
            Costs[name] = TimeSpan.Zero;
            add(builder);
        }
    }

    public static void MapPlanted(this WebApplication app) => app.MapGet("/planted", TakeTotals);

    public static void CountRedemption() => Count(() => _logins++);

    public static Scope Time(string fault)
    {
        var watch = Stopwatch.StartNew();
        return new(fault, () => watch.Elapsed);
    }

    public static Scope TimePauses(string fault)
    {
        var before = GC.GetTotalPauseDuration();
        return new(fault, () => GC.GetTotalPauseDuration() - before);
    }

    // A client that sends a traceparent header with some logins is measuring just those, so from then on only they
    // count.
    private static void Count(Action add)
    {
        var isTagged = Activity.Current?.ParentId is not null;
        lock (Costs)
        {
            if (isTagged && !_countsOnlyTagged)
            {
                TakeTotals();
                _countsOnlyTagged = true;
            }

            if (isTagged || !_countsOnlyTagged)
                add();
        }
    }

    private static Dictionary<string, Total> TakeTotals()
    {
        lock (Costs)
        {
            var totals = Costs.ToDictionary(cost => cost.Key, cost => new Total(cost.Value.TotalMilliseconds, _logins));
            foreach (var fault in totals.Keys)
                Costs[fault] = TimeSpan.Zero;
            (_logins, _countsOnlyTagged) = (0, false);
            return totals;
        }
    }

    internal sealed class Scope(string fault, Func<TimeSpan> cost) : IDisposable
    {
        public void Dispose()
        {
            var spent = cost();
            Count(() => Costs[fault] += spent);
        }
    }

    private sealed record Total(double Ms, int Logins);
}

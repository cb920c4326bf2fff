using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>The logins of one hour of the day, over all the days of the evidence.</summary>
/// <param name="LoginMs">The sum of each endpoint's median.</param>
/// <param name="P95Ms">The same of each endpoint's 95th percentile, which few logins exceed.</param>
/// <param name="Starts">How often the hour had the first login after a start.</param>
public sealed record HourOfDay(int Hour, int Logins, double LoginMs, double P95Ms, int Starts)
{
    internal static List<HourOfDay> Of(IReadOnlyList<TracedRequest> requests, LoginRoute route)
    {
        // An endpoint that an hour lacks counts as it does on the whole, so that hours compare.
        var endpoints = requests.ToLookup(request => request.Endpoint);
        var overall = endpoints.ToDictionary(endpoint => endpoint.Key, endpoint => VisitsMs(endpoint, route, 0.5));
        double LoginMs(ILookup<string, TracedRequest> hour, double share) =>
            overall.Sum(pair => hour.Contains(pair.Key) ? VisitsMs(hour[pair.Key], route, share) : pair.Value);

        return
        [
            .. from request in requests
            where request.Hour is not null
            group request by request.Hour ?? 0 into hour
            orderby hour.Key
            let byEndpoint = hour.ToLookup(request => request.Endpoint)
            let starts = byEndpoint.Max(endpoint => endpoint.Where(each => each.Follows == Prelude.Start).Sum(each => each.Weight))
            select new HourOfDay(
                hour.Key,
                (int)Math.Round(route.Logins(hour)),
                Math.Round(LoginMs(byEndpoint, 0.5), 3),
                Math.Round(LoginMs(byEndpoint, 0.95), 3),
                (int)Math.Round(starts)
            ),
        ];
    }

    /// <summary>The time under which this share of the requests end, by nearest rank.</summary>
    internal static double Percentile(IEnumerable<TracedRequest> requests, double share)
    {
        var ascending = requests.OrderBy(request => request.Ms).ToList();
        var rank = share * ascending.Sum(request => request.Weight);
        var seen = 0.0;
        foreach (var request in ascending)
        {
            seen += request.Weight;
            if (seen >= rank)
                return request.Ms;
        }

        return ascending[^1].Ms;
    }

    // Two visits to one endpoint differ, as the first only redirects: each has its half of the times.
    private static double VisitsMs(IEnumerable<TracedRequest> endpoint, LoginRoute route, double share)
    {
        var visits = route.Visits(endpoint.First().Endpoint);
        return visits <= 1
            ? visits * Percentile(endpoint, share)
            : Enumerable.Range(0, (int)visits).Sum(visit => Percentile(endpoint, (visit + share) / visits));
    }
}

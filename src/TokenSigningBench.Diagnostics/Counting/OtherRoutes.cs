using TokenSigningBench.Client;
using TokenSigningBench.Diagnostics.Model;
using TokenSigningBench.Diagnostics.Privacy;

namespace TokenSigningBench.Diagnostics.Counting;

/// <summary>Counts the routes that are posted to and are no known step, as one of them may be a login.</summary>
internal sealed class OtherRoutes
{
    private const int MostRoutes = 200;

    private readonly Dictionary<string, OtherRoute> _routes = [];

    public IEnumerable<OtherRoute> All => _routes.Values;

    public void Add(Request request, string path)
    {
        var endpoint = $"POST {Redaction.PostedPath(path)}";
        endpoint = _routes.Count < MostRoutes || _routes.ContainsKey(endpoint) ? endpoint : "POST /…";
        var route = _routes.GetValueOrDefault(endpoint) ?? new(endpoint, 0, 0, 0, 0, 0);
        var (ms, count) = (request.Outcome == Outcome.Unended ? 0 : request.Ms ?? 0, route.Requests + request.Weight);
        _routes[endpoint] = new(
            endpoint,
            count,
            route.MeanMs + ((ms - route.MeanMs) * request.Weight / count),
            Math.Max(route.MaxMs, ms),
            route.Slow + (ms > Criteria.SlowPassword ? request.Weight : 0),
            route.Faults + (request.Outcome == Outcome.Failed || Statuses.IsFault(request.Status) ? request.Weight : 0)
        );
    }
}

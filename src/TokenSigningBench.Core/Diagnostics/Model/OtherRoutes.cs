using System.Text.RegularExpressions;

namespace TokenSigningBench.Core.Diagnostics.Model;

/// <summary>The requests to one route that is not known as a login's.</summary>
public sealed record RouteTally(string Endpoint, long Requests, double MeanMs, double MaxMs);

/// <summary>Counts the traffic that does not look like a login, and keeps some of what may turn out to be one.</summary>
internal sealed partial class OtherRoutes
{
    private const int MostRoutes = 200;
    private const int KeptOfRoute = 300;
    private const int MostKept = 1500;
    private const int Listed = 5;

    private readonly Dictionary<string, Route> _routes = [];
    private int _kept;

    public long Requests => _routes.Values.Sum(route => route.Requests);

    public void Add(ReportedRequest request, string path, string printable)
    {
        var named = $"{request.Method} {printable}";
        var endpoint = _routes.Count < MostRoutes || _routes.ContainsKey(named) ? named : "others";
        var mayBeLogin = request is { Method: "POST", ChecksPassword: not null } && !SetsPassword().IsMatch(path);
        var route = _routes.GetValueOrDefault(endpoint) ?? (_routes[endpoint] = new());
        (route.Requests, route.Ms, route.MaxMs) = (route.Requests + 1, route.Ms + request.Ms, Math.Max(route.MaxMs, request.Ms));
        if (mayBeLogin && route.Kept.Count < KeptOfRoute && _kept++ < MostKept)
            route.Kept.Add(request);
        else if (mayBeLogin)
            route.Unkept++;
    }

    /// <summary>Takes out the requests to each path at which a password was checked.</summary>
    /// <returns>Those that were kept, and how many more there may have been.</returns>
    public (List<ReportedRequest> Logins, long Lost) TakeLogins()
    {
        var (logins, lost) = (new List<ReportedRequest>(), 0L);
        foreach (var route in _routes.Values)
        {
            var paths = route.Kept.Where(request => request.ChecksPassword?.Invoke() == true).Select(request => request.Path).ToHashSet();
            var found = route.Kept.FindAll(request => paths.Contains(request.Path));
            var unkept = found.Count > 0 ? route.Unkept : 0;
            logins.AddRange(found);
            (lost, route.Requests) = (lost + unkept, route.Requests - found.Count - unkept);
        }

        return (logins, lost);
    }

    /// <summary>The busiest and the slowest.</summary>
    public List<RouteTally> Notable()
    {
        var all = _routes
            .Where(pair => pair.Value.Requests > 0 && pair.Key.StartsWith("POST", StringComparison.Ordinal))
            .Select(pair => new RouteTally(
                pair.Key,
                pair.Value.Requests,
                Math.Round(pair.Value.Ms / pair.Value.Requests, 3),
                Math.Round(pair.Value.MaxMs, 3)
            ))
            .ToList();
        return
        [
            .. all.OrderByDescending(route => route.Requests).Take(Listed).Union(all.OrderByDescending(route => route.MeanMs).Take(Listed)),
        ];
    }

    // These hash a password too.
    [GeneratedRegex(@"\b(?:regist|sign-?up|change|reset|manage\b)", RegexOptions.IgnoreCase)]
    private static partial Regex SetsPassword();

    private sealed class Route
    {
        public long Requests { get; set; }

        public double Ms { get; set; }

        public double MaxMs { get; set; }

        public List<ReportedRequest> Kept { get; } = [];

        public long Unkept { get; set; }
    }
}

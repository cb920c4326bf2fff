using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>How often one login goes to each endpoint.</summary>
internal sealed class LoginRoute
{
    private readonly Dictionary<string, double> _visits = [];

    public LoginRoute(IReadOnlyList<TracedRequest> requests)
    {
        var counts = Counts(requests);
        var forms = counts.Where(pair => LoginEndpoints.IsLoginForm(pair.Key)).Select(pair => pair.Value).DefaultIfEmpty(0).Max();
        var isTagged = requests.All(request => request.Login is not null);
        var logins = forms > 0 ? forms : counts.Values.Max();

        // Among other people's requests, a login is one to each endpoint, or two where a server comes back to the authorize
        // endpoint. A rare endpoint, such as consent, counts by its rarity.
        foreach (var (endpoint, count) in counts)
        {
            var perLogin = count / (isTagged ? Logins(requests.Where(request => request.Endpoint == endpoint)) : logins);
            var isRevisited = perLogin >= 1.5 && (isTagged || LoginEndpoints.IsAuthorize(endpoint));
            var most = isTagged ? Math.Round(perLogin) : 2;
            _visits[endpoint] = isRevisited ? most : (perLogin < 0.5 ? perLogin : 1);
        }
    }

    public double Visits(string endpoint) => _visits[endpoint];

    /// <summary>How many logins these requests are from: as many as posted the form, or else as reached any one endpoint.</summary>
    public double Logins(IEnumerable<TracedRequest> requests)
    {
        var all = requests.ToList();
        if (all.TrueForAll(request => request.Login is not null))
            return all.DistinctBy(request => request.Login).Count();

        var counts = Counts(all);
        var forms = counts.Where(pair => LoginEndpoints.IsLoginForm(pair.Key)).ToList();
        return (forms.Count > 0 ? forms : [.. counts]).Select(pair => pair.Value / Math.Max(1, Visits(pair.Key))).DefaultIfEmpty(0).Max();
    }

    private static Dictionary<string, double> Counts(IEnumerable<TracedRequest> requests) =>
        requests.AggregateBy(request => request.Endpoint, 0.0, (count, request) => count + request.Weight).ToDictionary();
}

using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <param name="Weight">How many such requests one login has. A mean is the weighted sum.</param>
internal sealed record LoginSpan(TracedRequest Request, Span Span, double Weight)
{
    public double Ms => Span.Ms * Weight;
}

/// <summary>The mean login of a trace. A mean and not a median, because collections and locks hit only some requests.</summary>
/// <param name="OutsideMs">What our own logins took beyond the server's requests.</param>
internal sealed record TypicalLogin(IReadOnlyList<LoginSpan> Spans, int Logins, double OutsideMs = 0)
{
    // With this many, one that is unlike the rest is left out: it may have compiled code or filled a cache.
    private const int EnoughToTrim = 3;
    private const double Unlike = 1.5;

    public double Ms { get; } = Math.Round(Spans.Sum(span => span.Ms) + OutsideMs, 3);

    /// <summary>How many were made at once, if they were.</summary>
    public int? Concurrency { get; init; }

    public IEnumerable<LoginSpan> Of(SpanKind kind) => Spans.Where(each => each.Span.Kind == kind);

    /// <summary>From logins that we made, whose requests are known.</summary>
    /// <param name="clientMs">What each took from here, by its number.</param>
    public static TypicalLogin OfOwn(IEnumerable<TracedRequest> requests, Func<int, double> clientMs, bool trim)
    {
        var logins = requests.GroupBy(request => request.Login?.Number ?? 0).OrderBy(login => login.Sum(request => request.Ms)).ToList();
        if (trim && logins.Count >= EnoughToTrim && logins[^1].Sum(request => request.Ms) > Unlike * logins[^2].Sum(request => request.Ms))
            logins.RemoveAt(logins.Count - 1);

        var outsideMs = logins.Average(login => clientMs(login.Key) - login.Sum(request => request.Ms));
        return new(Weigh(logins.SelectMany(login => login), 1.0 / logins.Count), logins.Count, Math.Max(0, outsideMs));
    }

    /// <summary>
    /// From other people's requests. A login is one request to each endpoint, or two where there are twice as many as of the
    /// login form: some servers come back to the authorize endpoint.
    /// </summary>
    public static TypicalLogin OfTraffic(Trace trace)
    {
        var endpoints = trace.Requests.GroupBy(request => request.Endpoint).ToList();
        int Count(IGrouping<string, TracedRequest> endpoint) => trace.Counts?[endpoint.Key] ?? endpoint.Count();
        var forms = endpoints.Where(endpoint => LoginEndpoints.IsLoginForm(endpoint.Key)).Select(Count).DefaultIfEmpty(0).Max();
        var logins = forms > 0 ? forms : endpoints.Max(Count);

        List<LoginSpan> spans = [];
        foreach (var endpoint in endpoints)
        {
            var perLogin = (double)Count(endpoint) / logins;
            var isRevisited = perLogin >= 1.5 && LoginEndpoints.IsAuthorize(endpoint.Key);
            var visits = isRevisited ? 2 : 1;

            // The first after attaching compile the tracing code. A rare endpoint, such as consent, counts by its rarity.
            var kept = endpoint.Skip(endpoint.Count() >= EnoughToTrim * visits ? visits : 0).ToList();
            spans.AddRange(Weigh(kept, (perLogin < 0.5 ? perLogin : visits) / kept.Count));
        }

        return new(spans, logins);
    }

    private static List<LoginSpan> Weigh(IEnumerable<TracedRequest> requests, double weight) =>
        [.. requests.SelectMany(request => request.Spans, (request, span) => new LoginSpan(request, span, weight))];
}

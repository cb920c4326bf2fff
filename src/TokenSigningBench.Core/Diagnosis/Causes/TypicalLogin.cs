using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <param name="Weight">How many such requests one login has. A mean is the weighted sum.</param>
internal sealed record LoginSpan(TracedRequest Request, Span Span, double Weight)
{
    public double Ms => Span.Ms * Weight;
}

/// <summary>The mean login of a trace. A mean and not a median, because collections and locks hit only some requests.</summary>
/// <param name="OutsideMs">What our own logins took beyond the server's requests.</param>
internal sealed record TypicalLogin(Trace Trace, IReadOnlyList<LoginSpan> Spans, int Logins, double OutsideMs = 0)
{
    // With this many, one that is unlike the rest is left out: it may have compiled code or filled a cache.
    private const int EnoughToTrim = 3;
    private const double Unlike = 1.5;

    public double Ms { get; } = Math.Round(Spans.Sum(span => span.Ms) + OutsideMs, 3);

    /// <summary>How many were made at once, if they were.</summary>
    public int? Concurrency { get; init; }

    public IEnumerable<LoginSpan> Of(SpanKind kind) => Spans.Where(each => each.Span.Kind == kind);

    /// <summary>Time in a request that checks a password, where the evidence cannot tell the hash from anything else.</summary>
    public bool IsInPasswordStep(LoginSpan span) => span.Request.ChecksPassword && !Trace.Visible.Contains(SpanKind.PasswordHash);

    /// <summary>From logins that we made while we watched, whose requests are known.</summary>
    /// <param name="clientMs">What each took from here, by its number.</param>
    public static TypicalLogin OfOwn(Trace trace, IEnumerable<TracedRequest> requests, Func<int, double> clientMs, bool trim)
    {
        var logins = requests.GroupBy(request => request.Login?.Number ?? 0).OrderBy(login => login.Sum(request => request.Ms)).ToList();
        if (trim && logins.Count >= EnoughToTrim && logins[^1].Sum(request => request.Ms) > Unlike * logins[^2].Sum(request => request.Ms))
            logins.RemoveAt(logins.Count - 1);

        var outsideMs = logins.Average(login => clientMs(login.Key) - login.Sum(request => request.Ms));
        var spans = Weigh(logins.SelectMany(login => login), _ => 1.0 / logins.Count);
        return new(trace, [.. spans], logins.Count, Math.Max(0, outsideMs));
    }

    /// <summary>From some of a trace's requests: at each endpoint, their mean, as often as a login goes there.</summary>
    public static TypicalLogin OfTraffic(Trace trace, IEnumerable<TracedRequest> requests, LoginRoute route)
    {
        var endpoints = requests.GroupBy(request => request.Endpoint).ToList();
        List<LoginSpan> spans = [];
        foreach (var endpoint in endpoints)
        {
            var visits = route.Visits(endpoint.Key);

            // The first after attaching compile the tracing code.
            var first = (int)Math.Ceiling(visits);
            var warm = endpoint.Skip(trace.SeesRuntime && endpoint.Count() >= EnoughToTrim * first ? first : 0).ToList();
            var kept = warm.TrueForAll(request => request.IsEntangled) ? warm : warm.FindAll(request => !request.IsEntangled);
            var count = kept.Sum(request => request.Weight);
            spans.AddRange(Weigh(kept, request => visits * request.Weight / count));
        }

        return new(trace, spans, (int)Math.Ceiling(Math.Round(route.Logins(endpoints.SelectMany(endpoint => endpoint)), 3)));
    }

    private static IEnumerable<LoginSpan> Weigh(IEnumerable<TracedRequest> requests, Func<TracedRequest, double> weight) =>
        requests.SelectMany(request => request.Spans, (request, span) => new LoginSpan(request, span, weight(request)));
}

using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>When a request was slow, as far as that tells why.</summary>
internal enum Occasion
{
    Usual,

    /// <summary>Among the first after a start or a long quiet.</summary>
    Cold,

    /// <summary>In a slow hour with many more logins than the quick hours have.</summary>
    Peak,

    /// <summary>Beside several others.</summary>
    Crowded,

    /// <summary>In a slow hour that is no busier than the quick ones.</summary>
    SlowHour,
    Stalled,
}

/// <summary>Sorts a trace's requests by occasion, so that a few slow ones neither hide in a mean nor colour it.</summary>
internal sealed class Traffic
{
    // A stall is one that a person would call one.
    private const double StallMs = 1000;
    private const int Crowd = 4;
    private const double PeakFactor = 2;

    // Fewer logins say nothing of their hour.
    private const int LoginsToJudgeAnHour = 5;

    // Code is compiled and caches are filled by then.
    private const double WarmingMs = 10 * 60_000;

    private readonly double _noticeableMs;
    private readonly ILookup<Occasion, TracedRequest> _sorted;
    private readonly Dictionary<int, Occasion> _slowHours = [];

    public Traffic(Trace trace, Thresholds thresholds)
    {
        (Trace, _noticeableMs) = (trace, thresholds.ElsewhereMs);
        Route = new(trace.Requests);
        Hours = HourOfDay.Of(trace.Requests, Route);
        FindSlowHours();

        var sorted = trace.Requests.GroupBy(request => request.Endpoint).SelectMany(endpoint => Sort([.. endpoint])).ToList();
        _sorted = sorted.ToLookup(each => trace.SeesRuntime ? Occasion.Usual : each.Occasion, each => each.Request);
        Usual = TypicalLogin.OfTraffic(trace, _sorted[Occasion.Usual], Route);
    }

    public Trace Trace { get; }
    public LoginRoute Route { get; }
    public IReadOnlyList<HourOfDay> Hours { get; }
    public TypicalLogin Usual { get; }

    public IReadOnlyList<TracedRequest> this[Occasion occasion] => [.. _sorted[occasion]];

    public IEnumerable<HourOfDay> HoursOf(Occasion occasion) => Hours.Where(hour => _slowHours.GetValueOrDefault(hour.Hour) == occasion);

    /// <summary>Whether the difference would be felt, and at least doubles a login.</summary>
    public bool IsMuchLonger(double ms, double usualMs) => ms - usualMs > Math.Max(_noticeableMs, usualMs);

    private void FindSlowHours()
    {
        var judged = Hours.Where(hour => hour.Logins >= LoginsToJudgeAnHour).ToList();
        if (judged.Count < 2)
            return;

        var bestMs = judged.Min(hour => hour.LoginMs);
        var isSlow = judged.ToLookup(hour => IsMuchLonger(hour.LoginMs, bestMs));
        var quickLogins = isSlow[false].Average(hour => hour.Logins);
        foreach (var hour in isSlow[true])
            _slowHours[hour.Hour] = hour.Logins >= PeakFactor * quickLogins ? Occasion.Peak : Occasion.SlowHour;
    }

    private IEnumerable<SortedRequest> Sort(List<TracedRequest> endpoint)
    {
        var calm = endpoint.FindAll(request => Circumstance(request) == Occasion.Usual && !request.TimedOut);
        if (calm.Count == 0)
            return endpoint.Select(request => new SortedRequest(request, request.TimedOut ? Occasion.Stalled : Occasion.Usual));

        // Where a login visits twice, the yardstick is the median of the slower visit.
        var warm = calm.FindAll(request => request.Follows == Prelude.Traffic);
        var share = 1 - (0.5 / Math.Max(1, Route.Visits(endpoint[0].Endpoint)));
        var usualMs = HourOfDay.Percentile(warm.Count > 0 ? warm : calm, share);

        List<SortedRequest> sorted = [];
        double? warmingSinceMs = null;
        foreach (var request in endpoint.OrderBy(request => request.StartMs))
        {
            var occasion = Circumstance(request);
            var isSlow = request.Ms - usualMs > _noticeableMs;
            if (request.Follows == Prelude.Start || (request.Follows == Prelude.Quiet && occasion != Occasion.Peak))
                warmingSinceMs = request.StartMs;
            if (!isSlow || request.StartMs - warmingSinceMs > WarmingMs)
                warmingSinceMs = null;

            if (warmingSinceMs is not null)
                occasion = Occasion.Cold;
            else if (occasion == Occasion.Usual && (request.TimedOut || request.Ms - usualMs > Math.Max(StallMs, usualMs)))
                occasion = Occasion.Stalled;
            sorted.Add(new(request, occasion));
        }

        return sorted;
    }

    private Occasion Circumstance(TracedRequest request)
    {
        if (request.Hour is { } hour && _slowHours.TryGetValue(hour, out var occasion))
            return occasion;
        return request.AtOnce >= Crowd || request.Login?.IsConcurrent == true ? Occasion.Crowded : Occasion.Usual;
    }

    private sealed record SortedRequest(TracedRequest Request, Occasion Occasion);
}

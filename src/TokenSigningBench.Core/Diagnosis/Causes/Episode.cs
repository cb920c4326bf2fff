using TokenSigningBench.Core.Text;
using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>The logins of one occasion, beside the usual ones.</summary>
internal sealed class Episode
{
    private readonly Traffic _traffic;
    private readonly string _endpoint;

    private Episode(Traffic traffic, Occasion occasion)
    {
        (_traffic, Requests) = (traffic, traffic[occasion]);
        var usualMs = traffic
            .Usual.Spans.AggregateBy(span => span.Request.Endpoint, 0.0, (ms, span) => ms + span.Ms)
            .ToDictionary(pair => pair.Key, pair => pair.Value / traffic.Route.Visits(pair.Key));
        double ExtraMs(TracedRequest request) => request.Weight * (request.Ms - usualMs.GetValueOrDefault(request.Endpoint));

        // Stalls hit one request of a login, and the other occasions all of them.
        var isOneEach = occasion == Occasion.Stalled && Requests.Any(request => request.Login is null);
        var logins = isOneEach ? Requests.Sum(request => request.Weight) : Math.Max(1, traffic.Route.Logins(Requests));
        Logins = (int)Math.Round(logins);
        var inTurn = traffic.Trace.Requests.Where(request => request.Login?.IsConcurrent != true);
        AllLogins = Math.Max(Logins, (int)Math.Round(traffic.Route.Logins(inTurn)));
        Ms = Math.Round(Requests.Sum(ExtraMs) / logins, 3);
        _endpoint = Requests.GroupBy(request => request.Endpoint).OrderByDescending(endpoint => endpoint.Sum(ExtraMs)).First().Key;
        Login = new(
            traffic.Trace,
            [.. Requests.SelectMany(request => request.Spans, (request, span) => new LoginSpan(request, span, request.Weight / logins))],
            Logins
        );
    }

    public IReadOnlyList<TracedRequest> Requests { get; }
    public TypicalLogin Login { get; }
    public int Logins { get; }
    public int AllLogins { get; }

    /// <summary>What each of its logins takes beyond a usual one.</summary>
    public double Ms { get; }
    public double UsualMs => _traffic.Usual.Ms;
    public double Affects => (double)Logins / AllLogins;

    public static Episode? Of(Traffic traffic, Occasion occasion) => traffic[occasion].Count > 0 ? new(traffic, occasion) : null;

    /// <param name="subject">What comes before its time: "The first login takes".</param>
    /// <param name="meaning">A sentence to follow the figures.</param>
    /// <param name="inside">The parts that stand out in its logins.</param>
    public Cause ToCause(string id, string subject, string meaning, string fix, IEnumerable<Cause> inside)
    {
        var atLeast = Requests.Any(request => request.TimedOut) ? "at least " : "";
        var part = inside.FirstOrDefault(cause => cause.Where is not null && cause.Ms > Ms / 2);
        var place = part is null
            ? $"Most of the difference is in {_endpoint}"
            : $"{Format.Time(part.Ms)} of it is {part.What} in {_endpoint}";
        var figures = $"{atLeast}{Format.Time(UsualMs + Ms)}, and a usual login {Format.Time(UsualMs)}";
        return new(id, Ms, Ms / (UsualMs + Ms), _endpoint, part?.Where, Basis.Estimated, fix, UsualMs)
        {
            Headline = $"{subject} {figures}. {meaning} {place}",
            Affects = Math.Round(Affects, 4),
        };
    }

    /// <summary>"from 08:00 to 10:00 and from 13:00 to 14:00".</summary>
    public static string InWords(IEnumerable<HourOfDay> hours) =>
        Format.List(
            hours
                .Index()
                .GroupBy(each => each.Item.Hour - each.Index, each => each.Item.Hour)
                .Select(run => $"from {run.First():00}:00 to {run.Last() + 1:00}:00")
        );
}

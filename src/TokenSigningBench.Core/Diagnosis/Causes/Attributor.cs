using TokenSigningBench.Core.Live;
using TokenSigningBench.Core.Text;
using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>Names the causes in a trace, whatever evidence it came from. It says no more than the trace shows.</summary>
internal sealed class Attributor(Trace trace, LoginTimes? own, Thresholds thresholds)
{
    // A part that is noticeable in itself is still not why a very slow login is slow.
    private const double LeastShare = 0.03;

    private static readonly CauseFinder[] Finders =
    [
        .. Every<CauseFinder>().OrderBy(finder => finder.Kind).ThenBy(finder => finder.Id, StringComparer.Ordinal),
    ];

    private static readonly IPatternFinder[] Patterns = [.. Every<IPatternFinder>()];

    public static Culprit CulpritOf(IReadOnlyList<Cause> causes) => causes is [var first, ..] ? first.Culprit : Culprit.None;

    public Attribution Attribute()
    {
        var traffic = own is null ? OthersTraffic() : null;
        var (login, loaded) = own is null ? (traffic?.Usual ?? new(trace, [], 0), null) : OwnLogins(own);
        var parts = PartsOf(login).Concat(loaded is null ? [] : UnderLoad(login, loaded)).OrderByDescending(cause => cause.Ms);
        var patterns = Patterns.SelectMany(pattern => pattern.Find(new(trace, traffic, PartsOf))).OrderByDescending(cause => cause.Ms);

        // What is tied to logins comes first, by what it costs all of them.
        var causes = parts
            .Concat(patterns)
            .DistinctBy(cause => (cause.Id, cause.Where, cause.Headline))
            .OrderBy(cause => cause.Share is null && cause.Basis == Basis.Suspected)
            .ThenByDescending(cause => cause.Ms * (cause.Affects ?? 1))
            .ToList();
        return new(trace.Source, login.Ms, login.Logins, Waterfall(login), causes, RuleOut(causes, login, loaded), Notes(causes, loaded))
        {
            Hours = traffic?.Hours is { Count: > 1 } hours ? hours : null,
            Gaps = trace.Gaps.Count > 0 ? trace.Gaps : null,
            NextStep = trace.SeesRuntime ? null : trace.NextStep,
        };
    }

    private static IEnumerable<T> Every<T>() =>
        typeof(T)
            .Assembly.GetTypes()
            .Where(type => !type.IsAbstract && type.IsAssignableTo(typeof(T)))
            .OrderBy(type => type.Name, StringComparer.Ordinal)
            .Select(Activator.CreateInstance)
            .Cast<T>();

    private IEnumerable<Cause> PartsOf(TypicalLogin login) =>
        Finders.SelectMany(finder => Find(finder, login)).OrderByDescending(cause => cause.Ms);

    private List<RuledOut> RuleOut(List<Cause> causes, TypicalLogin login, TypicalLogin? loaded)
    {
        var isLoadSeen = own is null || loaded is not null;
        var named = causes.SelectMany(cause => cause.WithRivals()).Select(cause => cause.Id).ToHashSet();
        var ruledOut =
            from finder in Finders
            where trace.Visible.Contains(finder.Kind) && finder.Kind != SpanKind.Framework && !named.Contains(finder.Id)
            where isLoadSeen || finder.Kind is not (SpanKind.Starved or SpanKind.Queued or SpanKind.Lock)
            let ms = finder.Suspects(finder.GrowsUnderLoad ? loaded ?? login : login).Sum(suspect => suspect.Ms)
            where (ms > 0 || MustHaveRun(finder.Kind)) && finder.CanRuleOut(login) && (loaded is null || !WaitGrew(finder, login, loaded))
            orderby ms descending
            select new RuledOut(finder.Id, ms) { Name = finder.Name };
        return [.. ruledOut];
    }

    private List<string> Notes(List<Cause> causes, TypicalLogin? loaded)
    {
        List<string> notes = [.. trace.Notes];
        if (own is not null && loaded is null)
            notes.Add("These logins were made one at a time. Add --concurrency 24 to see what appears only under load.");
        if (loaded is not null && causes.TrueForAll(cause => cause.Concurrency is null))
            notes.Add($"With {loaded.Concurrency} at once, a login takes {Format.Time(loaded.Ms)}.");
        return notes;
    }

    // Everything that computes is slower under load, so what load itself causes comes first. A starved pool lengthens waits too,
    // so only without such a cause does a longer wait point to the other end: a row lock, or too few connections.
    private List<Cause> UnderLoad(TypicalLogin login, TypicalLogin loaded)
    {
        List<Cause> Among(Func<CauseFinder, bool> test) => [.. Finders.Where(test).SelectMany(finder => Find(finder, loaded))];
        var causes = Among(finder => finder.GrowsUnderLoad);
        return causes.Count > 0 ? causes : Among(finder => WaitGrew(finder, login, loaded));
    }

    private bool WaitGrew(CauseFinder finder, TypicalLogin login, TypicalLogin loaded)
    {
        double Ms(TypicalLogin each) => each.Of(finder.Kind).Sum(span => span.Ms);
        return finder.Kind is SpanKind.Query or SpanKind.OutgoingCall or SpanKind.RemoteSigner
            && Ms(loaded) > Math.Max(2 * Ms(login), finder.LimitMs(thresholds));
    }

    // No time in a step that no request reached says nothing about that step.
    private bool MustHaveRun(SpanKind kind) =>
        kind switch
        {
            SpanKind.PasswordHash => false,
            SpanKind.Signing or SpanKind.KeyLoading or SpanKind.RemoteSigner or SpanKind.ClientSecretHash => own is not null
                || trace.Requests.Any(request => LoginEndpoints.IsToken(request.Endpoint)),
            _ => true,
        };

    private Traffic? OthersTraffic()
    {
        var hasLogin = trace.Requests.Any(request => !LoginEndpoints.ShowsPage(request.Endpoint));
        if (!hasLogin && trace.SeesRuntime)
        {
            throw new MeasurementException(
                $"No login succeeded in {trace.Source} while it was watched. Log in meanwhile, watch for longer, or give the server's URL so that its own endpoints are known."
            );
        }

        return trace.Requests.Count > 0 ? new(trace, thresholds) : null;
    }

    private (TypicalLogin Usual, TypicalLogin? Loaded) OwnLogins(LoginTimes own)
    {
        var isConcurrent = trace.Requests.ToLookup(request => request.Login?.IsConcurrent);
        if (!isConcurrent[false].Any())
        {
            throw new MeasurementException(
                $"Our logins did not reach {trace.Source}. Name the process that serves this URL, and if there are several nodes, that node's own address. A proxy must pass on the traceparent header."
            );
        }

        var serial = TypicalLogin.OfOwn(trace, isConcurrent[false], number => own.SerialMs[number], trim: true);
        return own.ConcurrentMs is { } ms && isConcurrent[true].Any()
            ? (serial, TypicalLogin.OfOwn(trace, isConcurrent[true], _ => ms, trim: false) with { Concurrency = own.Concurrency })
            : (serial, null);
    }

    private IEnumerable<Cause> Find(CauseFinder finder, TypicalLogin login)
    {
        var limitMs = Math.Max(finder.LimitMs(thresholds), LeastShare * login.Ms);
        var suspects = finder.Suspects(login).Where(suspect => suspect.Ms > suspect.LeastMs).ToList();
        var standing = suspects.FindAll(suspect => suspect.Ms > limitMs);

        // Several of a kind may stand out only together.
        if (standing.Count == 0 && suspects.Sum(suspect => suspect.Ms) > 2 * limitMs)
            standing = [new([.. suspects.SelectMany(suspect => suspect.Spans)])];

        return standing.Select(suspect => new Cause(
            finder.Id,
            suspect.Ms,
            suspect.Ms / login.Ms,
            suspect.Endpoint,
            suspect.Where,
            suspect.Basis,
            finder.Fix(suspect, trace),
            login.Ms - suspect.Ms + finder.RemainsMs(suspect)
        )
        {
            What = $"{finder.What(suspect)}{(suspect.IsAtOneEndpoint ? "" : ", mostly")}",
            Concurrency = login.Concurrency,
            Culprit = finder.Culprit,
            Rivals = suspect.Rivals,
        });
    }

    // The endpoints in the order of a login, and at each its parts in the order in which they begin.
    private static List<Stage> Waterfall(TypicalLogin login)
    {
        var parts = Finders.SelectMany(
            finder => finder.Suspects(login).SelectMany(suspect => suspect.Spans),
            (finder, span) => (Part: finder.Name, Span: span)
        );
        var stages =
            from part in parts
            group part by part.Span.Request.Endpoint into endpoint
            orderby LoginEndpoints.Order(endpoint.Key)
            from stage in endpoint.GroupBy(part => part.Part, part => part.Span).OrderBy(spans => spans.Min(span => span.Span.StartMs))
            select new Stage(endpoint.Key, stage.Key, Math.Round(stage.Sum(span => span.Ms), 3));
        return
        [
            .. stages,
            .. login.OutsideMs > 0 ? new[] { new Stage("outside the process", "the network and this client", login.OutsideMs) } : [],
        ];
    }
}

using TokenSigningBench.Core.Diagnosis.Causes;
using TokenSigningBench.Core.Diagnostics.Model;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Diagnosis.Logins;

/// <summary>Names the causes in a trace, whatever evidence it came from. It says no more than the trace shows.</summary>
internal sealed class Attributor
{
    private const int MostClues = 3;

    private readonly Trace _trace;
    private readonly Thresholds _thresholds;
    private readonly CauseSearch _logins;
    private readonly List<CauseSearch> _others;
    private readonly CauseSearch _crowd;

    private Attributor(Trace trace, Thresholds thresholds)
    {
        var searches = LoginSet.Of(trace).ConvertAll(set => new CauseSearch(trace, set, thresholds));
        (_trace, _thresholds, _logins, _others, _crowd) = (trace, thresholds, searches[0], searches[1..^1], searches[^1]);
    }

    /// <summary>Gives one list of causes for all the evidence.</summary>
    /// <param name="gateMs">The time that a login must not exceed.</param>
    public static LoginDiagnosis Diagnose(IReadOnlyList<Trace> traces, Thresholds thresholds, double? gateMs = null)
    {
        var hasExceptions = traces.Any(trace => trace.HasExceptions);
        var each = traces
            .GroupBy(trace => trace.Kind)
            .Select(files => new Attributor(Trace.Join([.. files]) with { HasExceptions = hasExceptions }, thresholds).Diagnose(gateMs))
            .ToList();
        var all = each.SelectMany(one => one.Causes).ToList();

        // Time that one piece of evidence cannot explain, another may have.
        bool IsExplainedElsewhere(LoginDiagnosis one, Cause vague) =>
            all.Except(one.Causes)
                .Any(cause =>
                    !cause.IsVague && cause.Endpoint == vague.Endpoint && cause.Ms > vague.Ms / 2 && (cause.EndsLogins || !vague.EndsLogins)
                );

        var causes = InOrder(each.SelectMany(one => one.Causes.Where(cause => !cause.IsVague || !IsExplainedElsewhere(one, cause))));
        var worst = each.OrderByDescending(one => (causes.Take(1).Any(one.Causes.Contains), one.Logins.Count > 0, one.RuledOut.Count))
            .First();
        var named = causes.SelectMany(cause => cause.WithRivals()).Select(cause => cause.Id).ToHashSet();

        // Evidence with no login in it, such as a URL alone, is no reason to doubt the rest.
        var telling = each.FindAll(one => one.Logins.Count > 0 || one.Causes.Count > 0 || one == worst);
        return worst with
        {
            Health = telling.Max(one => one.Health),
            Causes = causes,
            RuledOut = [.. worst.RuledOut.Where(part => !named.Contains(part.Id))],
            Coverage = [.. each.SelectMany(one => one.Coverage)],
            Gate = gateMs is null ? null : new([.. telling.SelectMany(one => one.Gate?.Reasons ?? [])]),
        };
    }

    // Failures come first, then what is tied to logins, by what it costs them all. A cause is told once, by its worst telling.
    private static List<Cause> InOrder(IEnumerable<Cause> causes) =>
        [
            .. causes
                .OrderByDescending(cause => cause.EndsLogins ? cause.Affects ?? 1 : 0)
                .ThenBy(cause => cause.Share is null)
                .ThenByDescending(cause => cause.Ms * (cause.Affects ?? 1))
                .DistinctBy(cause => (cause.Id, cause.Place, cause.IsVague ? cause.Endpoint : null)),
        ];

    private LoginDiagnosis Diagnose(double? gateMs)
    {
        var slowdowns = _others
            .Prepend(_logins)
            .SelectMany(search =>
                CauseFinder.All.SelectMany(finder => search.Slowdowns(finder, isAll: search == _logins || _logins.Set.Count == 0))
            );
        var failures = _others.Prepend(_logins).Append(_crowd).SelectMany(search => search.Failures());
        IEnumerable<Cause> Clues(bool ofExceptions) =>
            _trace
                .Clues.Where(clue => clue.IsException == ofExceptions)
                .Select(clue => CauseWriter.OfClue(clue, _trace, _thresholds))
                .OfType<Cause>();
        List<Cause> timed =
        [
            .. failures,
            .. slowdowns,
            .. UnderLoad(),
            .. Clues(ofExceptions: false).OrderByDescending(cause => cause.Ms).Take(MostClues),
        ];

        // An exception adds nothing to the same cause as measured, and a mere gap between lines adds nothing to an exception.
        var thrown = Clues(ofExceptions: true)
            .Where(clue =>
                !timed.Exists(cause =>
                    cause.Id == clue.Id
                    && cause.Share is not null
                    && (clue.Place is null || clue.Place == cause.Place || clue.Id == "slow-query")
                )
            )
            .ToList();
        var causes = InOrder([
            .. timed.Where(cause => thrown.Count == 0 || !cause.IsVague || cause.Share is not null || cause.EndsLogins),
            .. thrown,
        ]);

        List<TracedLogin> counted = [.. _logins.Counted, .. _crowd.Counted];
        var logins = LoginStatistics.Of([.. _logins.Set.Logins, .. _crowd.Set.Logins], counted.FindAll(LoginSet.IsTimed));
        var coverage = Cover(logins, causes);
        var health =
            causes.Count > 0 ? Health.Unhealthy
            : coverage.MayCallHealthy(logins.Succeeded) ? Health.Healthy
            : Health.Unknown;
        var inside = new Attribution(
            coverage.Source,
            LoginSet.MeanMs(_logins.Usual),
            (int)Math.Round(LoginSet.Weigh(_logins.Usual)),
            Waterfall()
        )
        {
            Hours = HourOfDay.Of(_logins.Set) is { Count: > 1 } hours ? hours : null,
            Gaps = _trace.Gaps.Count > 0 ? _trace.Gaps : null,
            NextStep = _trace.Sees(SpanKind.OwnCode) && logins.Count > 0 ? null : _trace.NextStep,
        };
        var gate = gateMs is { } ms ? LoginGate.Judge(ms, counted, _others.Select(search => search.Set), coverage) : null;
        return new(health, logins, causes, RuleOut(coverage, causes), [coverage], inside, gate);
    }

    private Coverage Cover(LoginStatistics logins, List<Cause> causes)
    {
        var parts = _logins.Parts.Where(claimed => claimed.Key is { IsVague: true }).SelectMany(claimed => claimed);
        var allMs = _logins.Set.Logins.Sum(login => login.Ms * login.Weight);
        var unended = logins.Running + logins.Abandoned;
        var coverage = _trace.Coverage with { Unattributed = allMs > 0 ? Math.Round(parts.Sum(part => part.WeightedMs) / allMs, 3) : null };
        return coverage
            .WithDoubt(
                causes.Count == 0 && unended >= Coverage.FewestLogins && unended > logins.Succeeded / 4,
                $"{Format.Count(unended, "login was", "logins were")} not seen to end."
            )
            .WithDoubt(
                causes.Count == 0 && logins.Refused > logins.Succeeded,
                $"{Format.Whole(logins.Refused)} of {Format.Count(logins.Count, "login")} were refused."
            );
    }

    // Everything that computes is slower under load, so what load itself causes comes first. A starved pool lengthens waits too,
    // so only without such a cause does a longer wait point to the other end: a row lock, or too few connections.
    private List<Cause> UnderLoad()
    {
        List<Cause> Among(Func<CauseFinder, bool> test) =>
            [.. CauseFinder.All.Where(test).SelectMany(finder => _crowd.Slowdowns(finder, isAll: true))];
        return Among(finder => finder.GrowsUnderLoad) is [_, ..] causes ? causes : Among(WaitGrew);
    }

    private bool WaitGrew(CauseFinder finder) =>
        (finder.Kind is SpanKind.Query or SpanKind.OutgoingCall or SpanKind.RemoteSigner || (finder.IsVague && !_trace.SeesRuntime))
        && _crowd.UsualMs(finder) > (2 * _logins.UsualMs(finder)) + CauseFinder.NoticeableMs;

    private List<RuledOut> RuleOut(Coverage coverage, List<Cause> causes)
    {
        // What nothing explains could be anything.
        if (
            !_logins.Usual.Any(login => login.Outcome == Outcome.Succeeded)
            || causes.Exists(cause => cause.IsVague && cause.Id != ColdStartCause.ColdStart)
        )
        {
            return [];
        }

        var isLoadSeen = _crowd.Set.Count > 0 || !_logins.Set.Logins[0].IsOurs;
        var hasToken = _logins.Usual.Any(login => login.Requests.Any(request => request.Signs));
        var hasUncounted = _logins
            .Parts.SelectMany(parts => parts)
            .Any(part => part.Span is { Kind: SpanKind.Query, Target: null, Ms: > CauseFinder.NoticeableMs });
        var ruledOut =
            from finder in CauseFinder.All
            where coverage.MayRuleOut(finder.Kind) && !finder.IsVague && !causes.Exists(cause => cause.Id == finder.Id)
            where
                isLoadSeen
                || finder.Kind
                    is not (SpanKind.Starved or SpanKind.Queued or SpanKind.Lock or SpanKind.ConnectionWait or SpanKind.RateLimit)
            where !(hasUncounted && finder.Kind == SpanKind.Query) && !WaitGrew(finder)
            where !_logins.Parts[finder].Any(part => part.Span.Ms > Math.Max(LoginSet.StallMs, _thresholds.PasswordCheckMs))
            let ms = (finder.GrowsUnderLoad && _crowd.Usual.Count > 0 ? _crowd : _logins).UsualMs(finder)
            where ms > 0 || MustHaveRun(finder.Kind, hasToken)
            orderby ms descending
            select new RuledOut(finder.Id, ms) { Name = finder.Name };
        return [.. ruledOut.DistinctBy(part => part.Id)];
    }

    // No time in a step that no request reached says nothing about that step.
    private static bool MustHaveRun(SpanKind kind, bool hasToken) =>
        kind != SpanKind.PasswordHash
        && (hasToken || kind is not (SpanKind.Signing or SpanKind.KeyLoading or SpanKind.RemoteSigner or SpanKind.ClientSecretHash));

    // The endpoints in the order of a login, and at each its parts in the order in which they begin.
    private List<Stage> Waterfall() =>
        [
            .. from claimed in _logins.Parts
            from part in claimed
            where _logins.Usual.Contains(part.Login) && part.Span.Ms > 0
            group part by (part.Request.Endpoint, Name: claimed.Key?.Name ?? "the round trip") into stage
            orderby stage.Min(part => part.Request.Step), stage.Key.Endpoint, stage.Min(part => part.Span.StartMs)
            select new Stage(stage.Key.Endpoint, stage.Key.Name, new Suspect([.. stage], LoginSet.Weigh(_logins.Usual)).Ms),
        ];
}

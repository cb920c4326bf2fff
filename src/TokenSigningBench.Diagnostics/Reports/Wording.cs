using TokenSigningBench.Client;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Diagnostics.Counting;
using TokenSigningBench.Diagnostics.Explaining;
using TokenSigningBench.Diagnostics.Judging;
using TokenSigningBench.Diagnostics.Model;
using TokenSigningBench.Diagnostics.Privacy;

namespace TokenSigningBench.Diagnostics.Reports;

/// <summary>
/// The last stage. It decides nothing, and it is the one place where the evidence's own words are made fit to print.
/// </summary>
internal sealed class Wording
{
    private const int MostListed = 5;

    private readonly Judgement _judgement;
    private readonly Explainer _explainer;
    private readonly UserNames _users;
    private readonly ServerProfile? _server;
    private readonly Verdict _lead;

    private Wording(Judgement judgement, Explainer explainer, UserNames users, ServerProfile? server)
    {
        (_judgement, _explainer, _users, _lead) = (judgement, explainer, users, explainer.Lead.Verdict);
        _server =
            server
            ?? judgement.Verdicts.Select(verdict => verdict.Evidence.Server).FirstOrDefault(seen => seen is not null);
    }

    /// <param name="gateMs">The time that a login must not exceed.</param>
    /// <param name="server">The one that the user named.</param>
    public static LoginDiagnosis Of(
        Judgement judgement,
        Thresholds thresholds,
        UserNames users,
        double? gateMs = null,
        ServerProfile? server = null
    ) => new Wording(judgement, new(judgement, thresholds), users, server).Write(gateMs);

    private LoginDiagnosis Write(double? gateMs)
    {
        var writer = new CauseWriter(_judgement, _server, _users);
        var causes = _explainer.Causes.Select(writer.Write).ToList();
        var named = causes.SelectMany(cause => cause.WithRivals()).Select(cause => cause.Id).ToHashSet();
        var doubts = _judgement.Gaps.Select(gap => gap.InWords()).Distinct().ToList();
        var inside = Inside();
        var summary = causes is [var worst, ..] ? worst.InOneLine() : NoCause(doubts, inside);
        return new(_judgement.Health, summary, _lead.Logins, causes, [.. _explainer.Each.Select(Cover)], inside)
        {
            Symptoms = [.. _judgement.Symptoms.Select(Describe)],
            RuledOut =
            [
                .. from part in _explainer.Lead.RuledOut()
                where !named.Contains(part.Type.Id)
                select new RuledOut(part.Type.Id, Math.Round(part.Ms, 3), part.Type.Name),
            ],
            Doubts = doubts,
            HasKnownReason = _explainer.Causes is [{ Said.Message.Telling: >= Telling.Exception }, ..],
            Notes =
            [
                .. _judgement
                    .Verdicts.SelectMany(verdict => verdict.Caveats)
                    .Where(caveat => !caveat.IsGap)
                    .Select(note => note.InWords())
                    .Distinct(),
            ],
            Findings = [.. _explainer.OtherErrors.Take(2 * MostListed).Select(writer.Write)],
            Gate = gateMs is { } ms ? Gate(ms, summary, doubts) : null,
        };
    }

    private static string SourceOf(Evidence evidence) =>
        evidence.Sources is [var first, _, ..]
            ? $"{first} and {Format.Count(evidence.Sources.Count - 1, "other file")}"
            : evidence.Sources[0];

    private static string NameOf(SpanKind blameless) =>
        blameless switch
        {
            SpanKind.RoundTrip => "the round trip",
            SpanKind.Watching => "our own watching",
            SpanKind.Query => "quick queries",
            _ => "the rest",
        };

    private static bool IsTroubled(OtherRoute route) => route.Slow + route.Faults >= Criteria.Stray * route.Requests;

    private static SymptomEntry Describe(Symptom symptom) =>
        new(
            symptom.Kind,
            symptom.At.Step.Endpoint,
            (long)Math.Round(symptom.Count),
            (long)Math.Round(symptom.Of),
            symptom.Batches.Min(batch => batch.First),
            symptom.Batches.Max(batch => batch.Last),
            symptom.Circumstances.Hours is [] ? null : symptom.Circumstances.Hours
        );

    private string NoCause(List<string> doubts, Attribution inside)
    {
        var logins = _lead.Logins;
        var steps = Format.List(
            _lead
                .Steps.Where(step => step is { PerLogin: > 0, IsOurCrowd: false })
                .Select(step => step.Step.Endpoint)
                .Distinct()
        );
        var time =
            $"{Format.Time(logins.P50Ms)}, "
            + $"as {(_lead.Evidence.OurLogins.Count > 0 ? "the median" : "the sum of its steps' medians")}";
        var found = logins switch
        {
            { Count: 0 } when _lead.Evidence.Kind == EvidenceKind.Threads =>
                $"No thread in {inside.Source} is busy with a request or with your code.",
            { Count: 0 } => $"There is no login in {inside.Source}, so it cannot tell why one is slow.",
            { Succeeded: 0 } => $"Of {Format.Count(logins.Count, "login")}, none was seen to succeed.",
            _ when _judgement.Health == Health.Healthy =>
                $"Your login takes {time}. No step is slow or failing, and no part stands out. "
                    + $"That covers {Format.Count(logins.Succeeded, "login")} through {steps}.",
            { MaxMs: 0 } =>
                $"{Format.Count(logins.Succeeded, "login")} showed no failure, in evidence that gives no times.",
            _ => $"A login takes {time}. {Format.Whole(logins.Succeeded)} succeeded, "
                + "which shows no cause, and is too little to call the server healthy.",
        };
        var troubled = _judgement
            .Verdicts.SelectMany(verdict => verdict.Evidence.OtherRoutes)
            .Where(IsTroubled)
            .OrderByDescending(route => route.Slow + route.Faults);
        var routes = Format.List(troubled.Select(route => _users.Mask(route.Endpoint)).Distinct().Take(MostListed));
        var uncounted =
            routes.Length > 0
                ? $"Not counted as a login, and slow or failing: {routes}. "
                    + "If people log in there, name it with --login-path."
                : null;
        return string.Join(' ', doubts.Append(found).Append(uncounted).Append(inside.NextStep).OfType<string>());
    }

    private GateResult Gate(double limitMs, string summary, List<string> doubts)
    {
        var (slow, all) = _judgement.Slower(limitMs);
        var verdict = _judgement.Gate(limitMs);
        var tooFew = $"It needs {Criteria.Fewest.Value} completed logins, with their times.";
        var reason = verdict switch
        {
            GateVerdict.Failed when _judgement.IsOutage => summary,
            GateVerdict.Failed =>
                $"{Format.Whole(slow)} of {Format.Whole(all)} logins took over {Format.Time(limitMs)}, "
                    + $"which is past {Format.Percent(Criteria.Tolerated)}.",
            _ => $"--fail-on cannot be judged. {doubts.FirstOrDefault() ?? tooFew}",
        };
        return new(
            verdict == GateVerdict.Passed
                ? []
                : [new(verdict, verdict == GateVerdict.Failed ? "login" : "coverage", reason)]
        );
    }

    private Coverage Cover(EvidenceExplainer one)
    {
        var (verdict, evidence) = (one.Verdict, one.Verdict.Evidence);
        var routes = evidence
            .OtherRoutes.Where(route => IsTroubled(route) || !_judgement.HasLogins)
            .OrderByDescending(route => (IsTroubled(route), route.Requests));
        var steps = verdict.Steps.Select(step => new StepEntry(
            step.Step.Endpoint,
            step.Step.Kind,
            (long)step.Batches.Total(),
            (long)step.Batches.Total(batch => batch.HasSucceeded),
            step.Timed.Any() ? Math.Round(step.MedianMs, 3) : null,
            step.Batches.Max(batch => batch.AtOnce) is > 1 and var most ? most : null,
            (long)step.Batches.Total(batch => batch.Warmth is Warmth.AfterIdle or Warmth.AfterStart) is > 0 and var cold
                ? cold
                : null
        ));
        return new(
            SourceOf(evidence),
            evidence.Sees,
            [.. verdict.Caveats.Where(caveat => caveat.IsGap).Select(gap => gap.InWords())],
            evidence.Kind,
            [.. steps]
        )
        {
            Requests = (long)evidence.Batches.Total(),
            OtherRequests = evidence.OtherRequests,
            LostRequests = evidence.LostRequests,
            KeptRequests = evidence.Examples.Count,
            Hours = [.. evidence.Batches.Select(batch => batch.Hour).OfType<int>().Distinct().Order()],
            LostEvents = evidence.LostEvents,
            LostLines = evidence.LostLines,
            Unattributed =
                one.Usual.Ms > 0
                    ? Math.Round(
                        one.Usual.Suspects.Where(suspect => suspect.Type.IsVague).Sum(suspect => suspect.Ms)
                            / one.Usual.Ms,
                        3
                    )
                    : null,
            OtherRoutes = routes.Any()
                ?
                [
                    .. routes
                        .Take(2 * MostListed)
                        .Select(route => route with { Endpoint = _users.Mask(route.Endpoint) }),
                ]
                : null,
        };
    }

    private Attribution Inside()
    {
        var (usual, evidence) = (_explainer.Lead.Usual, _lead.Evidence);
        var parts = usual.Suspects.SelectMany(
            suspect => suspect.Parts,
            (suspect, part) => (Part: part, suspect.Type.Name)
        );
        var waterfall =
            from each in parts.Concat(
                usual.Blameless.Select(part => (Part: part, Name: (string?)NameOf(part.Span.Kind)))
            )
            group each.Part by (each.Part.Step, each.Name) into stage
            orderby stage.Key.Step.Kind, stage.Key.Step.Endpoint, stage.Sum(part => part.Ms) descending
            select new Stage(stage.Key.Step.Endpoint, stage.Key.Name ?? "", Math.Round(stage.Sum(part => part.Ms), 3));
        var gaps = evidence.Gaps.Select(gap =>
            gap with
            {
                FromCategory = _users.Mask(gap.FromCategory),
                ToCategory = _users.Mask(gap.ToCategory),
            }
        );
        return new(SourceOf(evidence), Math.Round(usual.Ms, 3), (int)Math.Round(usual.Count), [.. waterfall])
        {
            Hours = Hours() is { Count: > 1 } hours ? hours : null,
            Gaps =
                evidence.Gaps.Count > 0 && (_lead.Logins.Count > 0 || _explainer.Causes.Count == 0) ? [.. gaps] : null,
            NextStep =
                (evidence.Sees.Contains(SpanKind.OwnCode) && _lead.Logins.Count > 0)
                || (
                    evidence.Kind == EvidenceKind.Spans
                    && _judgement.Health == Health.Healthy
                    && _explainer.Causes.Count == 0
                )
                    ? null
                    : NextSteps.For(_lead, _server),
        };
    }

    // An hour that lacks some of a login's steps, as one with only services' tokens does, has no login's time.
    private List<HourOfDay> Hours()
    {
        var steps = _lead
            .Steps.Where(step => step.PerLogin > 0 && step.Timed.Any())
            .Select(step => step.Timed.ToLookup(batch => batch.Hour))
            .ToList();
        return
        [
            .. from hour in Enumerable.Range(0, 24)
            let parts = steps.ConvertAll(step => step[hour].ToList())
            where parts.Count > 0 && parts.TrueForAll(part => part.Count > 0)
            let times = LoginStatistics.Of(Enum.GetValues<Outcome>().ToDictionary(outcome => outcome, _ => 0.0), parts)
            select new HourOfDay(
                hour,
                (int)parts.Min(part => part.Total()),
                times.P50Ms,
                times.P95Ms,
                (int)parts[0].Total(batch => batch.Warmth == Warmth.AfterStart)
            ),
        ];
    }
}

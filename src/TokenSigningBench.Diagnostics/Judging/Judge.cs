using TokenSigningBench.Client;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Diagnostics.Counting;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Judging;

/// <summary>The third stage. It looks at counts alone, and never at a span or a cause.</summary>
internal sealed class Judge(Evidence evidence, Thresholds thresholds)
{
    private readonly Funnel _funnel = new(evidence);

    public Verdict Decide()
    {
        List<StepCounts> steps =
        [
            .. evidence
                .Batches.GroupBy(batch => (batch.Step, batch.IsOurCrowd))
                .Select(Count)
                .OrderBy(step => step.Step.Kind),
        ];
        var inTurn = steps.FindAll(step => !step.IsOurCrowd);
        List<Symptom> symptoms = [.. inTurn.SelectMany(step => Search(step).Find())];

        var usual = inTurn.FindAll(step => step.PerLogin > 0 && step.Timed.Any());
        if (IsSlowInSum(usual) && !symptoms.Exists(symptom => symptom.Kind == SymptomKind.Slow))
        {
            var slowest = usual.MaxBy(step => step.MedianMs)!;
            symptoms.Add(Search(slowest).SlowAsAWhole());
        }

        var underLoad = steps.Where(step => step.IsOurCrowd).SelectMany(step => Search(step).Find());
        symptoms.AddRange([.. underLoad.Where(symptom => IsNew(symptom, symptoms))]);

        var logins = LoginStatistics.Of(_funnel.Outcomes(symptoms), Times(usual));
        return new(evidence, steps, logins, symptoms, [.. evidence.Caveats, .. Caveats(steps, logins, symptoms)]);
    }

    // Each step may be within its limit, and the login still be slow. Just after a start it is bound to be.
    private bool IsSlowInSum(List<StepCounts> usual)
    {
        var limitMs = thresholds.PasswordCheckMs + thresholds.ElsewhereMs + (evidence.RoundTripMs * usual.Count);
        var isCold = usual.Exists(step => step.Timed.ShareThat(batch => batch.Warmth == Warmth.AfterStart) > 0.5);
        return !isCold && usual.Sum(step => step.MedianMs) > limitMs;
    }

    // Load shows nothing new where logins in turn have the same symptom, about as badly.
    private static bool IsNew(Symptom underLoad, List<Symptom> inTurn)
    {
        var alike = inTurn.Find(symptom => symptom.Kind == underLoad.Kind && symptom.At.Step == underLoad.At.Step);
        if (alike is null || underLoad.IsOutage)
            return true;

        return underLoad.Batches.MeanMs() >= Criteria.Contrast * alike.Batches.MeanMs();
    }

    private SymptomSearch Search(StepCounts step) => new(evidence, _funnel, step);

    private StepCounts Count(IGrouping<(Step Step, bool IsOurCrowd), Batch> requests)
    {
        var (step, isOurCrowd) = requests.Key;

        // A token request may be a password's, where nothing shows another way in.
        var isOnlyWayIn = _funnel.CountsAtToken && _funnel.DueAtToken == 0;
        var mayHash = step.Kind == StepKind.Token && isOnlyWayIn && evidence.Kind != EvidenceKind.Url;
        var isCostly = mayHash || step.Kind is StepKind.Password or StepKind.ProviderReturn or StepKind.Metadata;
        var limitMs = (isCostly ? thresholds.PasswordCheckMs : thresholds.ElsewhereMs) + evidence.RoundTripMs;
        return new(
            step,
            isOurCrowd,
            [.. requests],
            limitMs,
            PerLogin(step, isOurCrowd, requests.Total(batch => batch.HasSucceeded))
        );
    }

    private double PerLogin(Step step, bool isOurCrowd, double passed)
    {
        if (!step.IsInLogin && !_funnel.Entrance.Contains(step.Kind))
            return 0;

        // A step that some of our logins did without, as all but the first do without consent, is no part of a usual
        // one.
        if (evidence.OurLogins.Where(login => login.IsOurCrowd == isOurCrowd).ToList() is [_, ..] ours)
        {
            return passed < ours.Total(login => login.HasSucceeded)
                ? 0
                : Math.Max(1, Math.Floor(passed / ours.Total()));
        }

        // Of each kind of step, a usual login takes the busiest, if most logins take one at all.
        var ofKind = evidence.Batches.Where(batch => batch.Step.Kind == step.Kind);
        return step == ofKind.Commonest(batch => batch.Step) && ofKind.Total() >= _funnel.Entered / 2 ? 1 : 0;
    }

    private List<List<Batch>> Times(List<StepCounts> usual)
    {
        // The login with which we warm a server up is not one that people wait for.
        var ours = evidence.OurLogins.Where(login => login.HasSucceeded && !login.IsOurCrowd).ToList();
        var warm = ours.FindAll(login => login.Warmth == Warmth.Warm);
        return evidence.OurLogins.Count > 0
            ? [warm.Count > 0 ? warm : ours]
            : usual.ConvertAll(step => step.Timed.ToList());
    }

    private IEnumerable<Caveat> Caveats(List<StepCounts> steps, LoginStatistics logins, List<Symptom> symptoms)
    {
        var requests = evidence.Batches.Total();
        var tolerated = Criteria.Tolerated * requests;
        if (evidence.LostRequests > tolerated)
            yield return new(CaveatKind.LostRequests, Count: evidence.LostRequests);
        if (evidence.OurLogins.Count > 0 || logins.Count == 0)
            yield break;

        var untimed = evidence.Batches.Total(batch => batch.Ms is null);
        if (evidence.Batches.Total(batch => batch is { Status: null, HasSucceeded: true }) > tolerated)
            yield return new(CaveatKind.NoStatuses);
        if (untimed > tolerated)
            yield return new(untimed == requests ? CaveatKind.NoDurations : CaveatKind.LostRequests, Count: untimed);
        if (symptoms.Exists(symptom => symptom.IsOutage))
            yield break;

        if (logins.Refused > Criteria.Many * logins.Count)
            yield return new(CaveatKind.ManyRefused, Count: logins.Refused, Of: logins.Count);
        foreach (var step in steps.Where(HidesOutcomes))
            yield return new(CaveatKind.OutcomesHidden, step.Step.Endpoint);
        foreach (var leg in _funnel.Legs.Where(leg => leg.Due >= Criteria.Fewest && !_funnel.Has(leg.To)))
            yield return new(CaveatKind.NextStepUnseen, Json.Name(leg.To), leg.Due);
        if (Rejections() is { } rejections)
            yield return rejections;
    }

    // A route that only ever answers 200 may be a form that always comes back, unless a later step shows that people
    // got in.
    private bool HidesOutcomes(StepCounts step)
    {
        var mayBeForm = step.Step.Success switch
        {
            SuccessReply.Hidden => true,
            SuccessReply.Either => _funnel.Has(StepKind.Form),
            _ => false,
        };
        var isAlways200 = step.PerLogin > 0 && step.Batches.All(batch => batch.Status == 200);
        var isShownElsewhere = _funnel.Passed(StepKind.Token) > 0 || evidence.Refusals > 0;
        return mayBeForm && isAlways200 && !isShownElsewhere;
    }

    private Caveat? Rejections()
    {
        var (due, issued) = (_funnel.DueAtToken, _funnel.Passed(StepKind.Token));
        var rejected = _funnel.Count(StepKind.Token, Outcome.Rejected) - _funnel.RejectedLogins;
        if (due > 0 && rejected >= Criteria.Stray * due && issued > due * (1 + Criteria.Tolerated))
            return new(CaveatKind.RejectionsUnowned, Count: rejected, Of: due);

        var services = rejected + _funnel.Count(StepKind.ServiceToken, Outcome.Refused);
        return due > 0 && services > 0 ? new(CaveatKind.ServicesRejected, Count: services) : null;
    }
}

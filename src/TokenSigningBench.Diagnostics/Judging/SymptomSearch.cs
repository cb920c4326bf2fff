using TokenSigningBench.Client;
using TokenSigningBench.Diagnostics.Counting;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Judging;

/// <summary>Finds the symptoms of one step, in its own requests.</summary>
internal sealed class SymptomSearch(Evidence evidence, Funnel funnel, StepCounts at)
{
    private readonly double _medianMs = at.MedianMs;

    // Services share the token endpoint, so its bad requests are weighed against the logins.
    private readonly double _weighedAgainst =
        at.Step.Kind == StepKind.Token && !funnel.CountsAtToken && funnel.Entered > 0
            ? Math.Min(at.Batches.Total(), funnel.Entered)
            : at.Batches.Total();

    public IEnumerable<Symptom> Find()
    {
        List<Symptom?> outages = [Failing(), Counted(SymptomKind.Hangs, Hangs), Refusing(), Stopping(), Looping()];

        // A slow failure that is too rare to be an outage is still a slow request.
        bool IsOutage(Batch batch) =>
            outages.Exists(outage => outage?.Kind <= SymptomKind.Hangs && outage.Shows(batch));
        var slow = Slow();
        var atTimes = SlowAtTimes(isAlwaysSlow: slow is not null, IsOutage);
        return outages.Concat([slow, atTimes, ComingLate()]).OfType<Symptom>();
    }

    /// <summary>For the slowest step of a login that is slow only in its sum.</summary>
    public Symptom SlowAsAWhole() => new(SymptomKind.Slow, at, at.IsTimed, at.Timed.Total(), at.Timed.Total());

    private Symptom? Failing()
    {
        if (at.Step.Kind == StepKind.ErrorPage)
        {
            return Sized(
                SymptomKind.Fails,
                _ => true,
                funnel.SentToErrorPage,
                Math.Max(funnel.Entered, funnel.SentToErrorPage),
                Criteria.Stray
            );
        }

        var rejected = at.Step.Kind == StepKind.Token && evidence.OurLogins.Count == 0 ? funnel.RejectedLogins : 0;
        bool Fails(Batch batch) =>
            batch.Outcome == Outcome.Failed || (batch.Outcome == Outcome.Rejected && rejected > 0);
        return Counted(SymptomKind.Fails, Fails, at.Batches.Total(batch => batch.Outcome == Outcome.Failed) + rejected);
    }

    // People click twice, and any evidence ends in the middle of some requests.
    private bool Hangs(Batch batch) =>
        batch.Outcome switch
        {
            Outcome.Abandoned => batch.Ms > at.LimitMs || batch.Ms is null,
            Outcome.Running or Outcome.Unended => batch.Ms >= Math.Max(Criteria.Hang, Criteria.Contrast * _medianMs),
            _ => false,
        };

    private Symptom? Refusing()
    {
        bool TurnsBack(Batch batch) =>
            batch.Outcome is Outcome.Continued or Outcome.Refused or Outcome.Rejected
            || (batch.Outcome == Outcome.Abandoned && !Hangs(batch));

        // A refused token is judged by what it does to logins, unless it is all that there is.
        var isToken = at.Step.Kind is StepKind.Token or StepKind.ServiceToken;
        var isAllThereIs = funnel.Entrance[0] == at.Step.Kind && funnel.DueAtToken == 0;
        if (isToken && !isAllThereIs)
            return null;

        var (byStatus, byMetrics) = (at.Batches.Total(TurnsBack), RefusedByMetrics());
        var refused = Math.Max(byStatus, byMetrics);
        if (refused < Criteria.Fewest)
            return null;

        // Metrics do not say which of the requests they were.
        Func<Batch, bool> shows = byMetrics > byStatus ? _ => true : TurnsBack;
        return Sized(SymptomKind.Refuses, shows, refused, at.Batches.Total(), Criteria.NearlyAll);
    }

    // This step's share of the refusals that the server counted itself.
    private double RefusedByMetrics()
    {
        if (at.Step.Kind != StepKind.Password)
            return 0;

        var checks = evidence.Batches.Total(batch => batch.Step.Kind == StepKind.Password);
        return evidence.Refusals * at.Batches.Total() / checks;
    }

    private Symptom? Stopping()
    {
        var leg = funnel.Legs.FirstOrDefault(leg => leg.To == at.Step.Kind);
        return leg.Missing >= Criteria.Fewest
            ? Sized(SymptomKind.Stops, _ => false, leg.Missing, leg.Due, Criteria.Many)
            : null;
    }

    // The first return of a loop is no repeat.
    private Symptom? Looping()
    {
        var rounds = evidence.Rounds.Total(at.Holds) + 1;
        if (rounds < Criteria.Crowd)
            return null;

        return Sized(SymptomKind.Loops, batch => batch.HasSucceeded, rounds, at.Batches.Total(), Criteria.NearlyAll);
    }

    private Symptom? Slow()
    {
        var (slow, timed) = (at.Batches.Total(IsSlow), at.Timed.Total());
        var isPattern = at.PerLogin > 0 || slow >= Criteria.Fewest || (evidence.Kind == EvidenceKind.Url && slow > 1);
        return isPattern && slow > timed / 2 ? new(SymptomKind.Slow, at, IsSlow, slow, timed) : null;
    }

    private Symptom? SlowAtTimes(bool isAlwaysSlow, Func<Batch, bool> isOutage)
    {
        // In a step that is always slow, only what is much slower still is a symptom of its own. A burst may hold most
        // of the requests, so the others are the measure.
        var aloneMs = at.Timed.Where(batch => !batch.IsCrowded).PercentileMs(0.5);
        var leastMs = isAlwaysSlow ? Criteria.Contrast * (aloneMs > 0 ? aloneMs : _medianMs) : 0;

        // There may be a slow request for most logins, among more quick ones of services.
        var isShared = _weighedAgainst < at.Batches.Total();
        var isDiluted = !isAlwaysSlow && isShared && at.Batches.Total(IsSlow) > _weighedAgainst / 2;

        bool Shows(Batch batch)
        {
            var isTooSlow = Stalls(batch) || (isDiluted && IsSlow(batch));
            return isTooSlow && batch.Ms > leastMs && !isOutage(batch);
        }

        return Counted(SymptomKind.SlowAtTimes, Shows);
    }

    private bool IsSlow(Batch batch)
    {
        var allowedMs = batch.Warmth == Warmth.AfterStart ? at.LimitMs + Criteria.ColdStart : at.LimitMs;
        return at.IsTimed(batch) && batch.Ms > allowedMs;
    }

    private bool Stalls(Batch batch)
    {
        var allowedMs = at.LimitMs + (batch.Warmth >= Warmth.First ? Criteria.ColdStart : Criteria.Stall);
        var hasEnded = batch.Outcome is not (Outcome.Running or Outcome.Unended);
        return hasEnded && batch.Ms > allowedMs;
    }

    private Symptom? ComingLate()
    {
        var late = evidence.RedirectWaits.Where(wait => at.Holds(wait) && wait.Ms > Criteria.Hang).ToList();
        var symptom = Sized(SymptomKind.ComesLate, _ => false, late.Total(), at.Batches.Total(), Criteria.Many);
        return symptom is null ? null : symptom with { Batches = late };
    }

    // A share of the whole that is too small for a symptom may be large in one hour.
    private Symptom? Counted(SymptomKind kind, Func<Batch, bool> shows, double? count = null)
    {
        bool IsBadHour(IEnumerable<Batch> hour) =>
            hour.Total(shows) >= Criteria.Fewest && hour.ShareThat(shows) >= Criteria.Stray;
        var hasBadHour = at.Batches.GroupBy(batch => batch.Hour).Any(IsBadHour);
        return Sized(kind, shows, count ?? at.Batches.Total(shows), _weighedAgainst, hasBadHour ? 0.0 : Criteria.Stray);
    }

    // Null unless enough of the requests have it.
    private Symptom? Sized(SymptomKind kind, Func<Batch, bool> shows, double count, double of, double leastShare) =>
        count > 0 && count >= leastShare * of ? new(kind, at, shows, count, of) : null;
}

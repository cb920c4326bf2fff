using TokenSigningBench.Core.Diagnostics.Counting;
using TokenSigningBench.Core.Diagnostics.Model;
using TokenSigningBench.Core.Live;

namespace TokenSigningBench.Core.Diagnostics.Judging;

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
        bool IsOutage(Batch batch) => outages.Exists(outage => outage?.Kind <= SymptomKind.Hangs && outage.Shows(batch));
        var slow = Slow();

        // In a step that is always slow, only what is much slower still is a symptom of its own.
        var leastMs = slow is null ? 0 : Criteria.Contrast * _medianMs;

        // There may be a slow request for most logins, among more quick ones of services.
        var isDiluted = slow is null && _weighedAgainst < at.Batches.Total() && at.Batches.Total(IsSlow) > _weighedAgainst / 2;
        var occasional = Counted(
            SymptomKind.SlowAtTimes,
            batch => (Stalls(batch) || (isDiluted && IsSlow(batch))) && batch.Ms > leastMs && !IsOutage(batch)
        );
        return outages.Concat([slow, occasional, ComingLate()]).OfType<Symptom>();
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
        bool Fails(Batch batch) => batch.Outcome == Outcome.Failed || (batch.Outcome == Outcome.Rejected && rejected > 0);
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
        if (at.Step.Kind is StepKind.Token or StepKind.ServiceToken && !(funnel.Entrance[0] == at.Step.Kind && funnel.DueAtToken == 0))
            return null;
        var refused = Math.Max(
            at.Batches.Total(TurnsBack),
            at.Step.Kind == StepKind.Password ? evidence.Refusals * at.Batches.Total() / PasswordChecks : 0
        );
        var isByMetrics = refused > at.Batches.Total(TurnsBack);
        return refused >= Criteria.Fewest
            ? Sized(SymptomKind.Refuses, batch => isByMetrics || TurnsBack(batch), refused, at.Batches.Total(), Criteria.NearlyAll)
            : null;
    }

    private double PasswordChecks => evidence.Batches.Total(batch => batch.Step.Kind == StepKind.Password);

    private Symptom? Stopping()
    {
        var leg = funnel.Legs.FirstOrDefault(leg => leg.To == at.Step.Kind);
        return leg.Missing >= Criteria.Fewest ? Sized(SymptomKind.Stops, _ => false, leg.Missing, leg.Due, Criteria.Many) : null;
    }

    // The first return of a loop is no repeat.
    private Symptom? Looping() =>
        evidence.Rounds.Total(at.Holds) + 1 is var rounds && rounds >= Criteria.Crowd
            ? Sized(SymptomKind.Loops, batch => batch.HasSucceeded, rounds, at.Batches.Total(), Criteria.NearlyAll)
            : null;

    private Symptom? Slow()
    {
        var (slow, timed) = (at.Batches.Total(IsSlow), at.Timed.Total());
        var isPattern = at.PerLogin > 0 || slow >= Criteria.Fewest || (evidence.Kind == EvidenceKind.Url && slow > 1);
        return isPattern && slow > timed / 2 ? new(SymptomKind.Slow, at, IsSlow, slow, timed) : null;
    }

    private bool IsSlow(Batch batch) =>
        at.IsTimed(batch) && batch.Ms > at.LimitMs + (batch.Warmth == Warmth.AfterStart ? Criteria.ColdStart : 0.0);

    private bool Stalls(Batch batch)
    {
        var allowedMs = at.LimitMs + (batch.Warmth >= Warmth.First ? Criteria.ColdStart : Criteria.Stall);
        var hasEnded = batch.Outcome is not (Outcome.Running or Outcome.Unended);
        return hasEnded && batch.Ms > allowedMs;
    }

    private Symptom? ComingLate()
    {
        var late = evidence.RedirectWaits.Where(wait => at.Holds(wait) && wait.Ms > Criteria.Hang).ToList();
        return Sized(SymptomKind.ComesLate, _ => false, late.Total(), at.Batches.Total(), Criteria.Many) is { } symptom
            ? symptom with
            {
                Batches = late,
            }
            : null;
    }

    private Symptom? Counted(SymptomKind kind, Func<Batch, bool> shows, double? count = null)
    {
        bool IsBadHour(IEnumerable<Batch> hour) => hour.Total(shows) >= Criteria.Fewest && hour.ShareThat(shows) >= Criteria.Stray;
        var hasBadHour = at.Batches.GroupBy(batch => batch.Hour).Any(IsBadHour);
        return Sized(kind, shows, count ?? at.Batches.Total(shows), _weighedAgainst, hasBadHour ? 0.0 : Criteria.Stray);
    }

    private Symptom? Sized(SymptomKind kind, Func<Batch, bool> shows, double count, double of, double leastShare) =>
        count > 0 && count >= leastShare * of ? new(kind, at, shows, count, of) : null;
}

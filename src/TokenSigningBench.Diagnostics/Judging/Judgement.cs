using TokenSigningBench.Diagnostics.Counting;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Judging;

/// <summary>
/// The one answer from the verdicts of all the evidence. It is reached before any cause is looked for.
/// </summary>
/// <param name="Unread">The inputs that could not be read.</param>
internal sealed record Judgement(IReadOnlyList<Verdict> Verdicts, MessageTally Messages, IReadOnlyList<Caveat> Unread)
{
    public IEnumerable<Symptom> Symptoms => Verdicts.SelectMany(verdict => verdict.Symptoms);

    public IEnumerable<Caveat> Gaps =>
        Unread.Concat(Verdicts.SelectMany(verdict => verdict.Caveats)).Where(caveat => caveat.IsGap);

    public bool HasLogins => Verdicts.Any(verdict => verdict.Logins.Count > 0);

    /// <summary>Where there is no login to count, the server's own errors are the count.</summary>
    public bool HasOnlyErrors => !HasLogins && Messages.Groups.Any(group => group.Message.Telling >= Telling.Error);

    /// <summary>
    /// The process stood still, or a crowd of its requests began before we watched and does not end. One may be a long
    /// report.
    /// </summary>
    public bool IsStuck => Seen(SightingKind.Frozen) > 0 || Seen(SightingKind.HeldThreads) >= Criteria.Crowd;

    public bool IsOutage => HasOnlyErrors || IsStuck || Symptoms.Any(symptom => symptom.IsOutage);

    /// <summary>The evidence could have shown a symptom.</summary>
    public bool IsConclusive =>
        !Gaps.Any() && Seen(SightingKind.HeldThreads) == 0 && Verdicts.Any(verdict => verdict.IsEnough);

    public Health Health =>
        IsOutage || Symptoms.Any() ? Health.Unhealthy
        : IsConclusive ? Health.Healthy
        : Health.Unknown;

    public static Judgement Of(
        IEnumerable<Evidence> evidence,
        MessageTally messages,
        Thresholds thresholds,
        params IReadOnlyList<Caveat> unread
    ) => new([.. evidence.Select(each => new Judge(each, thresholds).Decide())], messages, unread);

    /// <summary>
    /// For <c>--fail-on login:TIME</c>: the logins that took longer, in the evidence that has the largest share of
    /// them.
    /// </summary>
    public (double Count, double Of) Slower(double limitMs) =>
        Verdicts
            .Select(verdict => Slower(verdict, limitMs))
            .DefaultIfEmpty()
            .MaxBy(slower => slower.Count / Math.Max(1, slower.Of));

    public GateVerdict Gate(double limitMs)
    {
        var slower = Slower(limitMs);
        return IsOutage || slower.Count > Criteria.Tolerated * slower.Of ? GateVerdict.Failed
            : IsConclusive ? GateVerdict.Passed
            : GateVerdict.Inconclusive;
    }

    private int Seen(SightingKind kind) =>
        Verdicts
            .SelectMany(verdict => verdict.Evidence.Sightings)
            .Where(seen => seen.Kind == kind)
            .Sum(seen => seen.Span.Runs);

    private static (double Count, double Of) Slower(Verdict verdict, double limitMs)
    {
        if (verdict.Evidence.OurLogins is [_, ..] ours)
        {
            var warm = ours.Where(login => login.Warmth == Warmth.Warm);
            return (warm.Total(login => login.Ms > limitMs), warm.Total());
        }

        // A request is too slow if its login would be, with the other steps at their medians.
        double TooSlow(StepCounts step)
        {
            var roomMs = limitMs - verdict.Logins.P50Ms + (step.PerLogin * step.MedianMs);
            return step.Timed.Total(batch => batch.Ms > roomMs);
        }

        var late = verdict.Evidence.RedirectWaits.Total(wait => wait.Ms > Math.Max(limitMs, Criteria.Hang));
        var slow = late + verdict.Steps.Where(step => step.Step.IsInLogin || step.PerLogin > 0).Sum(TooSlow);
        return (Math.Min(slow, verdict.Logins.Count), verdict.Logins.Count);
    }
}

using TokenSigningBench.Common.Text;
using TokenSigningBench.Diagnostics.Counting;
using TokenSigningBench.Diagnostics.Explaining;
using TokenSigningBench.Diagnostics.Judging;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Reports;

/// <summary>One cause's time in the logins that it slows. It is 0 where the cause is absent.</summary>
public sealed record CauseChange(string Id, double BeforeMs, double AfterMs, string? Where, Basis Basis);

public enum Trend
{
    Faster,
    Same,
    Slower,

    /// <summary>
    /// The times cannot be compared: a side has too few logins that succeeded, or another kind of evidence.
    /// </summary>
    Unknown,
}

public enum Cure
{
    /// <summary>There was no fault before, and there is none now.</summary>
    NothingToFix,
    Fixed,
    NotFixed,

    /// <summary>There is a new symptom, or more logins fail.</summary>
    Worse,

    /// <summary>The later evidence could not have seen the fault.</summary>
    CannotTell,
}

/// <summary>Whether a fix worked: the content of <c>tsb report BEFORE AFTER --json</c>.</summary>
public sealed record DiagnosisChange(SavedDiagnosis Before, SavedDiagnosis After)
{
    // Student's t at 95% for the five logins that a diagnosis makes at least.
    private const double Errors = 2.8;

    // Two runs differ by more than the logins of one do, as the machine drifts between them.
    private const double Drift = 0.1;

    // The rule of three: a fault that should have come this often is missed one time in twenty.
    private const double ExpectedSightings = 3;

    /// <summary>The change of the mean login.</summary>
    public double ChangeMs => Math.Round(After.Logins.MeanMs - Before.Logins.MeanMs, 3);

    /// <summary>A change must be larger than this to count.</summary>
    public double? NoiseMs =>
        (Before.Logins.MeanErrorMs, After.Logins.MeanErrorMs) is ({ } before, { } after)
            ? Math.Round(
                Math.Max(
                    Errors * double.Hypot(before, after),
                    Drift * Math.Max(Before.Logins.MeanMs, After.Logins.MeanMs)
                ),
                3
            )
            : null;

    public Trend Trend
    {
        get
        {
            if (!HasTimes || Unlikeness() is not null)
                return Trend.Unknown;
            if (Math.Abs(ChangeMs) <= NoiseMs)
                return Trend.Same;
            return ChangeMs < 0 ? Trend.Faster : Trend.Slower;
        }
    }

    public Cure Cure
    {
        get
        {
            if (IsWorse)
                return Cure.Worse;
            if (After.Health == Health.Unhealthy || Before.Causes.Any(cause => Ms(After, cause.Id) > 0))
                return Cure.NotFixed;
            if (Blindness() is not null)
                return Cure.CannotTell;
            return Before.Causes.Count > 0 ? Cure.Fixed : Cure.NothingToFix;
        }
    }

    public IReadOnlyList<CauseChange> Changes =>
        [
            .. Before
                .Causes.Concat(After.Causes)
                .DistinctBy(cause => cause.Id)
                .Select(cause => new CauseChange(
                    cause.Id,
                    Ms(Before, cause.Id),
                    Ms(After, cause.Id),
                    cause.Where,
                    cause.Basis
                )),
        ];

    public string Summary
    {
        get
        {
            var cure = Cure switch
            {
                Cure.Fixed => "It is fixed.",
                Cure.NotFixed => "It is not fixed.",
                Cure.Worse => "There is a new fault.",
                Cure.CannotTell => $"This cannot tell whether it is fixed. {Blindness()}",
                _ => null,
            };
            return string.Join(' ', new[] { cure, Failures(), Speed() }.OfType<string>());
        }
    }

    private bool HasTimes => NoiseMs is not null && !IsMostlyLost(Before) && !IsMostlyLost(After);

    private bool FailsMore => Share(After, Lost(After)) > Share(Before, Lost(Before)) + Criteria.Stray;

    private bool IsWorse => FailsMore || (After.Symptoms ?? []).Any(IsNew);

    /// <param name="limit">The share by which logins may get slower.</param>
    public GateResult Judge(double limit)
    {
        var isOutage = FailsMore || (After.Symptoms ?? []).Any(symptom => symptom.Kind < SymptomKind.Slow);
        if (isOutage || (Trend == Trend.Slower && ChangeMs > limit * Before.Logins.MeanMs))
            return new([new(GateVerdict.Failed, "slower", Summary)]);
        if (Cure == Cure.Worse)
            return new([new(GateVerdict.Failed, "symptom", Summary)]);
        var cannotTell =
            Cure == Cure.CannotTell
            || (Trend == Trend.Unknown && Cure != Cure.Fixed)
            || After.Coverage.Any(each => each.Doubts.Count > 0);
        return new(cannotTell ? [new(GateVerdict.Inconclusive, "too-few", Summary)] : []);
    }

    private static double Ms(SavedDiagnosis side, string id) =>
        side.Causes.Where(cause => cause.Id == id).Sum(cause => cause.Ms);

    // Any evidence ends in the middle of some logins, so they count only where they are most.
    private static long Lost(SavedDiagnosis side) =>
        side.Logins.Failed
        + side.Logins.Abandoned
        + (side.Logins.Running > side.Logins.Succeeded ? side.Logins.Running : 0);

    private static double Share(SavedDiagnosis side, long count) => (double)count / Math.Max(1, side.Logins.Count);

    private static bool IsMostlyLost(SavedDiagnosis side) =>
        Share(side, side.Logins.Succeeded) < 1 - Criteria.Many || side.Logins.MeanMs == 0;

    // A client's times include the way to the server. An older diagnosis has only the names of its subjects to tell by.
    private static bool IsTimedByClient(SavedDiagnosis side) =>
        side.Coverage.Any(each => each.Kind == EvidenceKind.Har)
        || side.Made.Subjects.Any(subject =>
            subject.Contains("://", StringComparison.Ordinal)
            || subject.EndsWith(".har", StringComparison.OrdinalIgnoreCase)
        );

    private static IEnumerable<StepEntry> Steps(SavedDiagnosis side) =>
        side.Coverage.SelectMany(each => each.Steps ?? []);

    // The step of the one side's usual login that the other side lacks.
    private static StepEntry? StepOnlyIn(SavedDiagnosis one, SavedDiagnosis other) =>
        Steps(one)
            .FirstOrDefault(step =>
                step.Kind <= StepKind.Token
                && 2 * step.Passed >= one.Logins.Succeeded
                && other.Symptoms is not null
                && !Steps(other).Any(each => each.Kind == step.Kind)
            );

    // Why the two sides' logins are not the same thing; null if they are.
    private string? Unlikeness()
    {
        if (IsTimedByClient(Before) != IsTimedByClient(After))
            return "One side was timed by a client and one by the server";

        return (StepOnlyIn(Before, After) ?? StepOnlyIn(After, Before)) is { } step
            ? $"Only one side has {step.Endpoint}"
            : null;
    }

    // A step that was always slow and now is so at times has nothing new. An older diagnosis has only its causes to go
    // by.
    private bool IsNew(SymptomEntry now) =>
        Before.Symptoms is { } earlier
            ? !earlier.Any(then =>
                then.Endpoint == now.Endpoint && (then.Kind == now.Kind || now.Kind >= SymptomKind.Slow)
            )
            : !Before.Causes.Any(cause => cause.Endpoint == now.Endpoint)
                || (now.Kind < SymptomKind.Slow && Lost(Before) == 0);

    // Why the later evidence could not have seen the earlier fault; null if it could.
    private string? Blindness()
    {
        if (After.Coverage.SelectMany(each => each.Doubts).FirstOrDefault() is { } gap)
            return $"The later evidence has a gap: {gap}";
        if (After.Health == Health.Unknown)
            return "The later evidence has too few logins with their times.";

        var hours = After.Coverage.SelectMany(each => each.Hours ?? []);
        if (
            (Before.Symptoms ?? []).FirstOrDefault(symptom => symptom.Hours?.Intersect(hours).Any() == false) is
            { Hours: [var hour, ..] }
        )
        {
            return $"The fault came from {hour:00}:00, and the later evidence does not cover that hour.";
        }
        return Before.Causes.Select(Blindness).FirstOrDefault(why => why is not null);
    }

    private string? Blindness(Cause fault)
    {
        var steps = Steps(After)
            .Where(step => step.Endpoint.Equals(fault.Endpoint, StringComparison.OrdinalIgnoreCase))
            .ToList();
        var hasSteps = After.Symptoms is not null && fault.Endpoint is not null;
        var requests = hasSteps ? steps.Sum(step => step.Requests) : After.Logins.Count;
        if (requests == 0)
            return $"The later evidence has no request to {fault.Endpoint}.";
        if (fault.Id == CauseType.Of(CauseCase.ColdStart).Id)
        {
            return steps.Exists(step => step.Cold > 0)
                ? null
                : "The later evidence shows no login after a start or a long quiet.";
        }
        if (requests * (fault.Affects ?? 1) < ExpectedSightings)
        {
            return $"The fault hit {Format.Percent(fault.Affects ?? 1)} of logins, "
                + $"so {Format.Count(requests, "request")} could have missed it.";
        }
        if (hasSteps && Criteria.Contrast * steps.Max(step => step.AtOnce ?? 1) < fault.Concurrency)
        {
            return $"The fault showed with {fault.Concurrency} logins at once, "
                + "and the later evidence has no such load.";
        }

        // A part that made no symptom is gone only if the later evidence shows such parts, or the time fell.
        var showsParts =
            After.Coverage.Sum(each => each.Sees.Count) >= Before.Coverage.Sum(each => each.Sees.Count)
            && After.Coverage.Any(each => each.Sees.Count > 0);
        var wasSymptom = Before.Symptoms?.Any(symptom => symptom.Endpoint == fault.Endpoint) ?? Lost(Before) > 0;
        return wasSymptom || showsParts || Trend == Trend.Faster || fault.Share is null
            ? null
            : $"Logins are no faster, and the later evidence need not show {fault.Id}.";
    }

    private string? Speed()
    {
        var means = $"from {Format.Time(Before.Logins.MeanMs)} to {Format.Time(After.Logins.MeanMs)}";
        var amount =
            $"{Format.Time(Math.Abs(ChangeMs))} "
            + $"({Format.Percent(Math.Abs(ChangeMs) / Math.Max(Before.Logins.MeanMs, double.Epsilon))})";
        var noise = $"the noise of {Format.Time(NoiseMs ?? 0)}";
        return Trend switch
        {
            Trend.Unknown when HasTimes => $"{Unlikeness()}, so their times cannot be compared.",
            Trend.Unknown => "Too few logins succeeded on one side to compare their times.",
            Trend.Same => $"Logins are no faster and no slower: the mean went {means}, which is within {noise}.",
            _ => $"Logins got {Json.Name(Trend)} by {amount}: the mean went {means}, which is beyond {noise}.",
        };
    }

    private string? Failures() =>
        Lost(Before) + Lost(After) == 0
            ? null
            : $"{Format.Whole(Lost(After))} of {Format.Count(After.Logins.Count, "login")} now fail or hang, "
                + $"where {Format.Whole(Lost(Before))} of {Format.Whole(Before.Logins.Count)} did.";
}

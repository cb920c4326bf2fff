using TokenSigningBench.Diagnostics.Counting;
using TokenSigningBench.Diagnostics.Judging;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Explaining;

/// <summary>The fourth stage: one list of causes for all the evidence. It removes no symptom.</summary>
internal sealed class Explainer
{
    private const int MostMessages = 3;

    private readonly Judgement _judgement;

    public Explainer(Judgement judgement, Thresholds thresholds)
    {
        _judgement = judgement;
        Each =
        [
            .. judgement.Verdicts.Select(verdict => new EvidenceExplainer(verdict, judgement.Messages, thresholds)),
        ];
        var causes = WorstFirst([.. Each.SelectMany(one => one.Explanations)]);

        // Where no request says why, the server's own messages still may. They follow the symptom that they may
        // explain.
        if (judgement.Health != Health.Healthy && !causes.Exists(NeedsNoMessage))
        {
            var leadsWithTrouble = causes is [{ Symptom: not null } or { Sighting.IsOfThreads: true }, ..];
            causes.InsertRange(leadsWithTrouble ? 1 : 0, LooseMessages());
        }

        Causes = causes;
    }

    public IReadOnlyList<EvidenceExplainer> Each { get; }

    /// <summary>The worst first.</summary>
    public IReadOnlyList<Explanation> Causes { get; }

    /// <summary>The evidence that has the first cause, or failing that the one that shows most of the logins.</summary>
    public EvidenceExplainer Lead =>
        Each.MaxBy(one =>
            (
                one.Verdict.Logins.Count > 0,
                one.Verdict == Causes.ElementAtOrDefault(0)?.Verdict,
                one.Verdict.IsEnough,
                one.Verdict.Evidence.Sees.Count
            )
        )!;

    /// <summary>The errors that explain no login, and the faults of keys.</summary>
    public IEnumerable<MessageGroup> OtherErrors =>
        Ranked()
            .Where(group =>
                group.Message.Known?.Finding == true
                || (group.Message.Telling >= Telling.Exception && !Causes.Any(cause => cause.Said == group))
            );

    private static List<Explanation> WorstFirst(List<Explanation> all)
    {
        static bool KeepsPeopleOut(Explanation cause) =>
            cause is { Symptom.IsOutage: true } or { Sighting.Kind: SightingKind.HeldThreads or SightingKind.Frozen };
        static bool IsOnlySighted(Explanation cause) => cause is { Sighting: not null, Symptom: null };

        var threads = all.Find(cause => cause is { IsVague: false, Sighting.Kind: SightingKind.Threads });
        var open = all.Where(cause => !IsExplainedElsewhere(cause, all)).Select(cause => WithThreads(cause, threads));
        return
        [
            .. open.OrderByDescending(KeepsPeopleOut)
                .ThenBy(IsOnlySighted)
                .ThenByDescending(Weight)
                .DistinctBy(Identity),
        ];
    }

    // It says why already, or it is about time, which a stray error seldom explains.
    private static bool NeedsNoMessage(Explanation cause) =>
        cause is { IsVague: false, Sighting: null } or { Symptom.IsOutage: false };

    // Failures go by the share of logins that they end, and times by what they cost all logins.
    private static double Weight(Explanation cause) =>
        cause switch
        {
            { Symptom.IsOutage: true } => cause.Affects + (cause.IsVague ? 0 : cause.Symptom.Share),
            { Sighting: not null } => cause.WholeMs * cause.Affects,
            _ => (cause.Ms + (cause.Suspect?.CoreWaitMs ?? 0)) * cause.Affects,
        };

    // A cause is told once, by its worst telling.
    private static (string, string?, object?) Identity(Explanation cause) =>
        cause switch
        {
            { IsVague: true, Type.Case: not (CauseCase.UnderLoad or CauseCase.ColdStart) } => (
                cause.Id,
                cause.Step?.Endpoint,
                cause.Symptom?.Kind
            ),
            { IsVague: true } => (cause.Id, null, null),
            { Suspect.Type.IsVague: false } or { Sighting: not null } => (
                cause.Id,
                cause.Span?.Target ?? cause.Span?.Caller,
                null
            ),
            _ => (cause.Id, null, cause.Known ?? (object?)cause.Said),
        };

    // Where the requests do not show what they wait for, a dump may.
    private static Explanation WithThreads(Explanation cause, Explanation? threads)
    {
        var waits = cause.Symptom?.Kind is SymptomKind.Slow or SymptomKind.SlowAtTimes or SymptomKind.Hangs;
        if (threads is null || !cause.IsVague || !waits)
            return cause;

        return cause with
        {
            Type = threads.Type,
            Suspect = null,
            Sighting = threads.Sighting,
        };
    }

    // What one kind of evidence cannot explain, another may have.
    private static bool IsExplainedElsewhere(Explanation vague, List<Explanation> all)
    {
        if (!vague.IsVague)
            return false;

        var others = all.Where(other => other.Verdict != vague.Verdict && !other.IsVague);
        var atSameStep = others.Where(other => other.Step?.Endpoint == vague.Step?.Endpoint);
        return vague.Symptom is { IsOutage: true }
            ? atSameStep.Any(other => other.Symptom is { IsOutage: true })
            : atSameStep.Any(other => Criteria.Contrast * other.Ms > vague.Ms);
    }

    private IEnumerable<MessageGroup> Ranked() =>
        _judgement
            .Messages.Groups.Where(group => group.Message.Known?.At is null)
            .OrderByDescending(group => group.Message.Telling >= Telling.Error)
            .ThenByDescending(group => group.Count)
            .ThenByDescending(group => group.Message.Telling);

    // Routine messages and mere remarks are an answer only where there is nothing else, as in one pasted line.
    private List<Explanation> LooseMessages()
    {
        var grave = Ranked().Where(group => group.Message.Telling >= Telling.Error).Take(MostMessages).ToList();
        var isAlone = grave.Count == 0 && _judgement.Verdicts.All(verdict => verdict.Logins.Succeeded == 0);
        var groups = isAlone
            ? Ranked()
                .Where(group => group.Message.Telling > Telling.Remark || _judgement.Messages.Groups.Count == 1)
                .Take(1)
            : grave;
        return [.. groups.Select(group => Explanation.Of(group, Each[^1].Verdict))];
    }
}

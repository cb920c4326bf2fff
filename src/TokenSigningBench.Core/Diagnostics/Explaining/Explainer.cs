using TokenSigningBench.Core.Diagnostics.Counting;
using TokenSigningBench.Core.Diagnostics.Judging;
using TokenSigningBench.Core.Diagnostics.Model;

namespace TokenSigningBench.Core.Diagnostics.Explaining;

/// <summary>The fourth stage: one list of causes for all the evidence. It removes no symptom.</summary>
internal sealed class Explainer
{
    private const int MostMessages = 3;

    private readonly Judgement _judgement;

    public Explainer(Judgement judgement, Thresholds thresholds)
    {
        _judgement = judgement;
        Each = [.. judgement.Verdicts.Select(verdict => new EvidenceExplainer(verdict, judgement.Messages, thresholds))];
        var all = Each.SelectMany(one => one.Explanations).ToList();
        var threads = all.Find(cause => cause is { IsVague: false, Sighting.Kind: SightingKind.Threads });
        var ranked = all.Where(cause => !IsExplainedElsewhere(cause, all))
            .Select(cause => WithThreads(cause, threads))
            .OrderByDescending(cause =>
                cause.Symptom?.IsOutage == true || cause.Sighting?.Kind is SightingKind.HeldThreads or SightingKind.Frozen
            )
            .ThenBy(cause => cause is { Sighting: not null, Symptom: null })
            .ThenByDescending(Weight)
            .DistinctBy(Identity)
            .ToList();

        // Where no request says why, the server's own messages still may.
        var isUnexplained =
            judgement.Health != Health.Healthy
            && !ranked.Exists(cause => cause is { IsVague: false, Sighting: null } or { Symptom.IsOutage: false });
        var said = isUnexplained ? LooseMessages() : [];
        var leadsWithSymptom = ranked
            .Take(1)
            .Where(cause => cause.Symptom is not null || cause.Sighting?.Kind >= SightingKind.Threads)
            .ToList();
        Causes = [.. leadsWithSymptom, .. said, .. ranked.Skip(leadsWithSymptom.Count)];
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
                || (group.Message.Telling >= Telling.Exception && !Causes.Any(cause => cause.Message == group))
            );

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
            { Suspect.Type.IsVague: false } or { Sighting: not null } => (cause.Id, cause.Span?.Target ?? cause.Span?.Caller, null),
            _ => (cause.Id, null, cause.Known ?? (object?)cause.Message),
        };

    // Where the requests do not show what they wait for, a dump may.
    private static Explanation WithThreads(Explanation cause, Explanation? threads) =>
        threads is not null && cause is { IsVague: true, Symptom.Kind: SymptomKind.Slow or SymptomKind.SlowAtTimes or SymptomKind.Hangs }
            ? cause with
            {
                Type = threads.Type,
                Suspect = null,
                Sighting = threads.Sighting,
            }
            : cause;

    // What one kind of evidence cannot explain, another may have.
    private static bool IsExplainedElsewhere(Explanation vague, List<Explanation> all)
    {
        bool Explains(Explanation other) =>
            other.Verdict != vague.Verdict
            && !other.IsVague
            && other.Step?.Endpoint == vague.Step?.Endpoint
            && (vague.Symptom?.IsOutage == true ? other.Symptom?.IsOutage == true : Criteria.Contrast * other.Ms > vague.Ms);
        return vague.IsVague && all.Exists(Explains);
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
            ? Ranked().Where(group => group.Message.Telling > Telling.Remark || _judgement.Messages.Groups.Count == 1).Take(1)
            : grave;
        return
        [
            .. from message in groups
            let known = message.Message.Known
            select new Explanation(Each[^1].Verdict, known is null ? CauseType.Of(CauseCase.LoggedError) : CauseType.Of(known))
            {
                Message = message,
                Known = known,
            },
        ];
    }
}

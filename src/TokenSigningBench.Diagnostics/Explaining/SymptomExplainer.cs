using TokenSigningBench.Diagnostics.Counting;
using TokenSigningBench.Diagnostics.Judging;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Explaining;

/// <summary>
/// Explains one symptom. Each of its sampled requests has a reason: a message that goes with it, its largest part, or
/// both.
/// </summary>
/// <param name="told">Parts that are causes already, as they stand out in usual logins too.</param>
internal sealed class SymptomExplainer(
    Verdict verdict,
    Symptom symptom,
    MessageTally messages,
    Thresholds thresholds,
    IReadOnlyList<Suspect> told
)
{
    private const int MostCauses = 3;

    private readonly Evidence _evidence = verdict.Evidence;

    /// <summary>At least one explanation, even if it only says that there is none.</summary>
    public List<Explanation> Explain()
    {
        var bad = _evidence
            .Examples.Where(request => symptom.At.Holds(request.Batch) && symptom.Shows(request.Batch))
            .ToList();
        if (bad.Count == 0)
            return [ByCircumstances(bad) with { WholeMs = symptom.Batches.MeanMs() }];

        var classifier = new Classifier(_evidence, bad);
        var candidates = MessagesThatGoWith(bad);
        var reasons =
            from request in bad
            let message = candidates.Find(each => each.GoesWith(request))
            let largest = Largest([request], classifier)
            group request by (Message: message, largest?.Type, largest?.Key) into alike
            let explanation = Of([.. alike], alike.Key.Message, classifier, alike.Total() / bad.Total())
            orderby explanation.Portion < Criteria.Tolerated, explanation.IsVague, explanation.Portion descending
            select explanation;
        return [.. reasons.Where((reason, rank) => rank == 0 || reason.Portion >= Criteria.Tolerated).Take(MostCauses)];
    }

    // Noise goes with good requests too. Only a message of some weight explains a request that was merely slow.
    private List<MessageGroup> MessagesThatGoWith(List<Example> bad)
    {
        // Where logins end at the error page, any redirect may have led there.
        bool MayBeBad(Batch request) =>
            symptom.At.Step.Kind == StepKind.ErrorPage && request.Status is >= 300 and < 400;
        bool IsGood(Batch request) =>
            request.HasSucceeded && request.Ms <= symptom.At.LimitMs && !symptom.Shows(request) && !MayBeBad(request);
        var good = _evidence.Examples.Where(request => IsGood(request.Batch)).ToList();
        static double Share(List<Example> requests, MessageGroup message) =>
            requests.Where(message.GoesWith).Total() / Math.Max(1, requests.Total());
        return
        [
            .. from message in messages.Groups
            where symptom.IsOutage || message.Message.Telling >= Telling.Exception
            let share = Share(bad, message)
            where share > 0 && share > Criteria.Contrast * Share(good, message)
            orderby message.Message.Telling descending, share descending
            select message,
        ];
    }

    // Null if nothing in those requests took long. A refusal is an answer, so only a wait that ran out can be why it
    // was given.
    private Suspect? Largest(List<Example> requests, Classifier classifier)
    {
        var total = requests.Total();
        var suspects = Suspect
            .Among(requests, request => request.Batch.Count / total, classifier)
            .FindAll(suspect => !told.Any(suspect.IsLike));
        var largest =
            suspects.Find(suspect => suspect.Main.IsUnfinished && !suspect.Type.IsVague) ?? suspects.FirstOrDefault();
        var tookLong = largest switch
        {
            null => false,
            _ when symptom.Kind == SymptomKind.Refuses => largest.Ms > Criteria.Hang,
            { Type.IsVague: false } => largest.StandsOut(thresholds) || largest.Main.IsUnfinished,
            _ => largest.Ms > symptom.At.LimitMs,
        };
        return tookLong || !symptom.IsOutage ? largest : null;
    }

    private Explanation Of(List<Example> requests, MessageGroup? message, Classifier classifier, double portion)
    {
        var suspect = Largest(requests, classifier);
        var known =
            message?.Message.Known
            ?? KnownMessage.All.FirstOrDefault(each =>
                each.Status is not null && each.Status == requests[0].Batch.Status
            );
        var found = ByCircumstances(requests) with
        {
            Suspect = suspect,
            Said = message,
            Portion = portion,
            Affects = symptom.Share * portion,
        };
        var isNamed = suspect is { Type.IsVague: false } && !IsExcused(suspect);

        // The time's own place says more than a message that has no reason, or that has the same one.
        if (isNamed && (known?.Role != MessageRole.Reason || known.Id == suspect!.Type.Id))
            return found with { Type = suspect!.Type };
        if (known is not null)
            return found with { Known = known, Type = CauseType.Of(known) };
        if (message is not null)
            return found with { Type = CauseType.Of(CauseCase.LoggedError) };
        // A step that is simply slow has no circumstances to go by, so even a vague part says more.
        return symptom.IsSteady && suspect is not null ? found with { Type = suspect.Type } : found;
    }

    // Compiling makes any part of a first request slow. And a log times a call until a thread takes up its answer.
    private bool IsExcused(Suspect suspect)
    {
        if (symptom.IsOutage)
            return false;

        var mayBeCompiling = symptom.Circumstances.Warmth != Warmth.Warm && suspect.Ms < Criteria.Hang;
        var mayLackThreads = symptom.Circumstances.Crowd is not null && !_evidence.Sees.Contains(SpanKind.Starved);
        return mayBeCompiling || (mayLackThreads && suspect.Type.Kind == SpanKind.OutgoingCall);
    }

    // With nothing known of the requests themselves, when they come is the best clue.
    private Explanation ByCircumstances(List<Example> requests)
    {
        var special = symptom switch
        {
            { Kind: SymptomKind.Loops } => CauseCase.Loop,
            { Kind: SymptomKind.ComesLate } => CauseCase.RedirectWait,
            { Kind: SymptomKind.Fails or SymptomKind.Refuses or SymptomKind.Stops } => CauseCase.NoReason,
            { Circumstances.IsLoad: true } or { At.IsOurCrowd: true } => CauseCase.UnderLoad,
            { Circumstances.Warmth: not Warmth.Warm, IsOutage: false } => CauseCase.ColdStart,
            { Circumstances.Hours.Count: > 0 } => CauseCase.AtHours,
            _ => CauseCase.Occasional,
        };
        return new(verdict, CauseType.Of(special))
        {
            Symptom = symptom,
            Affects = symptom.Share,
            WholeMs = requests.Select(request => request.Batch).MeanMs(),
            Concurrency = symptom.At.IsOurCrowd ? symptom.At.Batches[0].AtOnce : symptom.Circumstances.Crowd,
        };
    }
}

using TokenSigningBench.Diagnostics.Counting;
using TokenSigningBench.Diagnostics.Judging;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Explaining;

/// <summary>
/// Finds the causes in one kind of evidence. Every symptom gets one, and a part may stand out where there is none.
/// </summary>
internal sealed class EvidenceExplainer
{
    private const int MostSightings = 4;

    private readonly MessageTally _messages;
    private readonly Thresholds _thresholds;
    private readonly UsualLogin _crowd;

    public EvidenceExplainer(Verdict verdict, MessageTally messages, Thresholds thresholds)
    {
        (Verdict, _messages, _thresholds) = (verdict, messages, thresholds);
        Usual = new(verdict, verdict.Steps.Where(step => step is { PerLogin: > 0, IsOurCrowd: false }));
        _crowd = new(verdict, verdict.Steps.Where(step => step.IsOurCrowd));

        List<Explanation> steady = [.. StandingOut(Usual, isLogin: true), .. OtherSteps(), .. UnderLoad()];
        Explanations = [.. steady, .. verdict.Symptoms.SelectMany(symptom => Explain(symptom, steady)), .. Sightings()];
    }

    public Verdict Verdict { get; }

    public UsualLogin Usual { get; }

    public IReadOnlyList<Explanation> Explanations { get; }

    /// <summary>The parts that were measured, in the slow logins too, and are fine.</summary>
    public IEnumerable<(CauseType Type, double Ms)> RuledOut()
    {
        // What nothing explains could be anything.
        var isUnexplained = Explanations.Any(cause => cause.IsVague && cause.Type?.Case != CauseCase.ColdStart);
        if (isUnexplained || Verdict.HasGap || Verdict.Logins.Succeeded == 0)
            return [];

        var measured =
            from type in CauseType.All.DistinctBy(type => type.Id)
            where !type.IsVague && WasMeasured(type)
            let ms = (type.GrowsUnderLoad && _crowd.Count > 0 ? _crowd : Usual).MsOf(type.Id)
            where ms > 0 || type.Kind != SpanKind.PasswordHash
            orderby ms descending
            select (type, ms);
        return measured;
    }

    private bool WasMeasured(CauseType type)
    {
        var evidence = Verdict.Evidence;
        return type.Kind switch
        {
            not { } => false,
            { } kind when !evidence.Sees.Contains(kind) => false,
            SpanKind.Starved or SpanKind.Queued or SpanKind.Lock or SpanKind.ConnectionWait or SpanKind.RateLimit =>
                _crowd.Count > 0 || evidence.OurLogins.Count == 0,
            SpanKind.Signing or SpanKind.KeyLoading or SpanKind.RemoteSigner or SpanKind.ClientSecretHash =>
                Verdict.Steps.Any(step => step.Step.Kind == StepKind.Token) || Usual.MsOf(type.Id) > 0,
            SpanKind.Query => !Explanations.Any(cause => cause.Type?.Case == CauseCase.UnseenQuery),
            _ => true,
        };
    }

    private IEnumerable<Explanation> StandingOut(UsualLogin usual, bool isLogin) =>
        from suspect in usual.StandingOut(_thresholds)
        let affects = UsualLogin.Affects(suspect, _thresholds)
        let inThose = new Suspect(
            suspect.Type,
            suspect.Key,
            [.. suspect.Parts.Select(part => part with { Weight = part.Weight / affects })]
        )
        select new Explanation(Verdict, suspect.Type)
        {
            Suspect = inThose,
            Affects = affects,
            WholeMs = usual.Ms - suspect.Ms + inThose.Ms,
            IsOfLogin = isLogin,
        };

    private IEnumerable<Explanation> OtherSteps() =>
        Verdict
            .Steps.Where(step => step is { PerLogin: 0, IsOurCrowd: false })
            .Where(step => step.Timed.Total() >= Criteria.Fewest || Verdict.Logins.Count == 0)
            .SelectMany(step => StandingOut(new(Verdict, [step]), isLogin: false));

    // Everything that computes is slower under load, so what load itself causes comes first. A starved pool lengthens
    // waits too, so only without such a cause does a longer wait point to the other end: a row lock, or too few
    // connections.
    private IEnumerable<Explanation> UnderLoad()
    {
        bool WaitGrew(Explanation cause) =>
            cause.Type!.Kind is SpanKind.Query or SpanKind.OutgoingCall or SpanKind.RemoteSigner
            && cause.Ms > (Criteria.Contrast * Usual.MsOf(cause.Id)) + Criteria.Noticeable;

        var all = StandingOut(_crowd, isLogin: true).ToList();
        var ofLoad = all.FindAll(cause => cause.Type!.GrowsUnderLoad);
        var atOnce = Verdict.Evidence.OurLogins.Select(login => login.AtOnce).DefaultIfEmpty().Max();
        return (ofLoad.Count > 0 ? ofLoad : all.FindAll(WaitGrew)).Select(cause => cause with { Concurrency = atOnce });
    }

    private List<Explanation> Explain(Symptom symptom, List<Explanation> steady)
    {
        var isSlowUnderLoad = symptom is { At.IsOurCrowd: true, IsOutage: false };
        if (isSlowUnderLoad && steady.Exists(cause => cause.Concurrency is not null))
            return [];
        if (!symptom.IsSteady)
            return new SymptomExplainer(Verdict, symptom, _messages, _thresholds, []).Explain();

        // A step that is always slow is explained by the parts that stand out in it, unless much of it is left over.
        var step = symptom.At.Step;
        List<Suspect> told =
        [
            .. steady
                .Where(cause => cause.Concurrency is null)
                .Select(cause => cause.Suspect!)
                .Where(suspect => suspect.MsAt(step) > 0),
        ];
        var restMs = Usual.Suspects.Where(suspect => suspect.Type.IsVague).Sum(suspect => suspect.MsAt(step));
        var isExplained =
            told.Sum(suspect => suspect.MsAt(step)) >= Criteria.LeastPart * symptom.At.MedianMs
            && restMs <= symptom.At.LimitMs;
        return isExplained ? [] : new SymptomExplainer(Verdict, symptom, _messages, _thresholds, told).Explain();
    }

    private IEnumerable<Explanation> Sightings()
    {
        var classifier = new Classifier(Verdict.Evidence, []);
        var isAnyWrong = Verdict.Symptoms.Count > 0 || Verdict.Logins.Count == 0;
        var found =
            from seen in Verdict.Evidence.Sightings
            let type = seen.Kind == SightingKind.UnderWay
                ? CauseType.Of(CauseCase.UnderWay)
                : classifier.TypeOf(seen.Span)
            where type is not null && (seen.Kind != SightingKind.LooseWork || isAnyWrong)
            where seen.IsOfThreads || seen.Span.Ms > type.StandsOutAboveMs(_thresholds)
            orderby seen.IsOfThreads ? seen.Span.Runs : seen.Span.Ms descending
            select new Explanation(Verdict, type) { Sighting = seen };
        return found.Take(MostSightings);
    }
}

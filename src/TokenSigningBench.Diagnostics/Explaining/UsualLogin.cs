using TokenSigningBench.Diagnostics.Counting;
using TokenSigningBench.Diagnostics.Judging;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Explaining;

/// <summary>What the usual requests to some steps spend their time on, as one login.</summary>
internal sealed class UsualLogin
{
    private readonly List<Example> _requests = [];
    private readonly Dictionary<Step, double> _weights = [];

    public UsualLogin(Verdict verdict, IEnumerable<StepCounts> steps)
    {
        foreach (var step in steps)
        {
            var usual = UsualAt(verdict, step);
            _requests.AddRange(usual);
            _weights[step.Step] = Math.Max(1, step.PerLogin) / Math.Max(1, usual.Total());
        }
        var classifier = new Classifier(verdict.Evidence, _requests);
        Suspects = Suspect.Among(_requests, Weight, classifier);
        Blameless =
        [
            .. from request in _requests
            from span in request.Spans
            where span.Ms > 0 && classifier.TypeOf(span, request) is null
            select new Part(request, span, Weight(request)),
        ];
        Ms = _requests.Sum(request => request.Batch.Ms * Weight(request) ?? 0);
    }

    /// <summary>The mean.</summary>
    public double Ms { get; }

    public IReadOnlyList<Suspect> Suspects { get; }

    /// <summary>The rest of its time, which is nobody's fault.</summary>
    public IReadOnlyList<Part> Blameless { get; }

    /// <summary>How many logins it stands for.</summary>
    public double Count =>
        _requests.GroupBy(request => request.Batch.Step).Select(step => step.Total()).DefaultIfEmpty().Min();

    public double MsOf(string id) => Suspects.Where(suspect => suspect.Type.Id == id).Sum(suspect => suspect.Ms);

    public IEnumerable<Suspect> StandingOut(Thresholds thresholds)
    {
        foreach (var alike in Suspects.Where(suspect => !suspect.Type.IsVague).GroupBy(suspect => suspect.Type))
        {
            var alone = alike.Where(suspect => suspect.StandsOut(thresholds)).ToList();

            // Several of a kind may stand out only together.
            var together = new Suspect(alike.Key, null, [.. alike.SelectMany(suspect => suspect.Parts)]);
            if (alone.Count == 0 && together.Ms > Criteria.Contrast * alike.Key.StandsOutAboveMs(thresholds))
                alone.Add(together);
            foreach (var suspect in alone.Where(suspect => suspect.Ms + suspect.CoreWaitMs >= Criteria.LeastPart * Ms))
                yield return suspect;
        }
    }

    /// <summary>
    /// The share of logins that have nearly all of a suspect's time, if the others are spared; else 1.
    /// </summary>
    public static double Affects(Suspect suspect, Thresholds thresholds)
    {
        var hit = suspect.Parts.Where(part => part.Span.Ms > suspect.Type.StandsOutAboveMs(thresholds)).ToList();
        var share = hit.DistinctBy(part => part.Request).Sum(part => part.Weight);
        var sparesSome = share < Criteria.NearlyAll && hit.Sum(part => part.Ms) > Criteria.NearlyAll * suspect.Ms;
        return sparesSome ? share : 1;
    }

    private double Weight(Example request) => request.Batch.Count * _weights[request.Batch.Step];

    // Requests that have a symptom of their own, or came while the server was cold or overloaded, say little of the
    // others.
    private static List<Example> UsualAt(Verdict verdict, StepCounts step)
    {
        var apart = verdict
            .Symptoms.Where(symptom =>
                symptom.At == step && (symptom.Kind != SymptomKind.Slow || symptom.Circumstances.HasAny)
            )
            .ToList();
        var isLoadApart = verdict.Symptoms.Any(symptom => symptom.Circumstances.Crowd is not null);
        bool IsUsual(Batch request) =>
            step.Holds(request)
            && step.IsTimed(request)
            && !(isLoadApart && request.IsCrowded && !request.IsOurCrowd)
            && !apart.Exists(symptom => symptom.Shows(request));

        var usual = verdict.Evidence.Examples.Where(request => IsUsual(request.Batch)).ToList();
        var warm = usual.FindAll(request => request.Batch.Warmth < Warmth.First);
        return warm.Count > 0 ? warm : usual.FindAll(request => request.Batch.Warmth != Warmth.AfterStart);
    }
}

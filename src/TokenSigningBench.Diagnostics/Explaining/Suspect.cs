using TokenSigningBench.Diagnostics.Counting;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Explaining;

/// <summary>A span of a sampled request.</summary>
/// <param name="Weight">How often one login, or one of the requests in question, has such a span.</param>
internal sealed record Part(Example Request, Span Span, double Weight)
{
    public Step Step => Request.Batch.Step;

    public double Ms => Span.Ms * Weight;
}

/// <summary>Spans that have one explanation.</summary>
internal sealed record Suspect(CauseType Type, string? Key, IReadOnlyList<Part> Parts)
{
    public double Ms { get; } = Parts.Sum(part => part.Ms);

    /// <summary>The wait for a core that would go if this work did. A password hash is meant to be there.</summary>
    public double CoreWaitMs =>
        Type.Kind == SpanKind.PasswordHash ? 0 : Parts.Sum(part => part.Span.CoreWaitMs * part.Weight);

    public double Runs => Parts.Sum(part => part.Span.Runs * part.Weight);

    /// <summary>The step that has most of it.</summary>
    public Step Step => Costliest(part => part.Step).Step;

    /// <summary>It stands for all. A place is named only if it has more of the time than "nowhere" has.</summary>
    public Span Main =>
        Costliest(part => (part.Span.Target, part.Span.Caller, part.Span.Basis, part.Span.Gap is null)).Span;

    public double MsAt(Step step) => Parts.Where(part => part.Step == step).Sum(part => part.Ms);

    public bool IsLike(Suspect other) => Type.Id == other.Type.Id && Key == other.Key;

    public bool StandsOut(Thresholds thresholds) => Ms + CoreWaitMs > Type.StandsOutAboveMs(thresholds);

    /// <summary>The spans of some requests by their explanation, the costliest first.</summary>
    /// <param name="weight">How often one login has a request that is like this one.</param>
    public static List<Suspect> Among(
        IEnumerable<Example> requests,
        Func<Example, double> weight,
        Classifier classifier
    ) =>
        [
            .. from request in requests
            from span in request.Spans
            let type = classifier.TypeOf(span, request)
            where type is not null && (span.Ms > 0 || span.IsUnfinished)
            let part = new Part(request, span, weight(request))
            group part by (Type: type, Key: KeyOf(type, part)) into parts
            orderby parts.Sum(part => part.Ms) descending
            select new Suspect(parts.Key.Type, parts.Key.Key, [.. parts]),
        ];

    private static string? KeyOf(CauseType type, Part part) =>
        type switch
        {
            { IsVague: true } => part.Step.Endpoint,
            { Per: Grouping.Statement } => part.Span.Shape ?? part.Span.Caller,
            { Per: Grouping.Caller } => part.Span.Caller,
            { Per: Grouping.Type } => part.Span.Caller?.Split('.')[0],
            { Per: Grouping.Place } => part.Span.Target ?? part.Span.Caller,
            _ => null,
        };

    private Part Costliest<T>(Func<Part, T> key) =>
        Parts.GroupBy(key).MaxBy(alike => alike.Sum(part => part.Ms))!.MaxBy(part => part.Ms)!;
}

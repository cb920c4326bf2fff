using TokenSigningBench.Core.Diagnostics.Model;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>A span, with where it belongs.</summary>
/// <param name="IsCold">Its login was the first after a start or a long quiet, and warm ones followed.</param>
internal sealed record LoginSpan(TracedLogin Login, TracedRequest Request, Span Span, bool IsCold = false)
{
    public double WeightedMs => Span.Ms * Login.Weight;
}

/// <summary>Spans that have one explanation, in some logins.</summary>
/// <param name="Logins">How many logins they are spread over.</param>
internal sealed record Suspect(IReadOnlyList<LoginSpan> Parts, double Logins)
{
    /// <summary>Its mean time in one of those logins.</summary>
    public double Ms { get; } = Math.Round(Parts.Sum(part => part.WeightedMs) / Logins, 3);

    /// <summary>How many times one of them does it.</summary>
    public double Count => Parts.Sum(part => part.Login.Weight * part.Span.Runs) / Logins;

    public Basis Basis => Costliest(Parts, part => part.Span.Basis);

    public string? Endpoint => Costliest(Parts, part => part.Request.Endpoint) is { Length: > 0 } endpoint ? endpoint : null;

    public string? Target => Costliest(Parts, part => part.Span.Target);

    public string? Caller => OfTarget(span => span.Caller);

    public string? Detail => Costliest(Parts, part => part.Span.Detail);

    public string? Holder => Costliest(Parts, part => part.Span.Holder);

    public bool Blocks => ShareOf(part => part.Span.Blocks) > 0.5;

    public string? Where => Place is not null && OfTarget(span => span.ShownAt) is { } shownAt ? $"{Place} ({shownAt})" : Place;

    public string? Place => Target is not null && Caller is not null ? $"{Target}, from {Caller}" : Target ?? Caller;

    public double ShareOf(Func<LoginSpan, bool> test) =>
        Parts.Where(test).Sum(part => part.WeightedMs) / Math.Max(Ms * Logins, double.Epsilon);

    private static T? Costliest<T>(IEnumerable<LoginSpan> parts, Func<LoginSpan, T> key) =>
        parts.GroupBy(key).MaxBy(group => group.Sum(part => part.WeightedMs)) is { } most ? most.Key : default;

    // A place is named only if it has more of the time than "nowhere" has.
    private string? OfTarget(Func<Span, string?> field) =>
        Target is var target ? Costliest(Parts.Where(part => part.Span.Target == target), part => field(part.Span)) : null;
}

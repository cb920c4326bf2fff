using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>One cause. Every subclass is found and run, so a new cause is one file.</summary>
/// <param name="name">As in "Measured and fine: the password hash 71 ms".</param>
internal abstract class CauseFinder(string id, string name, SpanKind kind)
{
    /// <summary>About where a person starts to notice, and well above what a healthy login spends on any one thing but its hash.</summary>
    protected const double NoticeableMs = 50;

    public string Id => id;
    public string Name => name;
    public SpanKind Kind => kind;

    /// <summary>Logins made in turn may not show it, so they cannot rule it out.</summary>
    public virtual bool GrowsUnderLoad => false;

    /// <summary>What the released <c>cause</c> field calls it.</summary>
    public virtual Culprit Culprit => Culprit.Elsewhere;

    /// <summary>Its time in a login, in the pieces that could each be a cause.</summary>
    public virtual IEnumerable<Suspect> Suspects(TypicalLogin login) => [new([.. login.Of(kind)])];

    public virtual double LimitMs(Thresholds thresholds) => NoticeableMs;

    public virtual bool CanRuleOut(TypicalLogin login) => true;

    /// <summary>What is left of it after the fix.</summary>
    public virtual double RemainsMs(Suspect suspect) => 0;

    public virtual string What(Suspect suspect) => name;

    public abstract string Fix(Suspect suspect, Trace trace);
}

/// <summary>Spans that have one explanation.</summary>
/// <param name="ExtraMs">Time outside any span that belongs with them.</param>
internal sealed record Suspect(IReadOnlyList<LoginSpan> Spans, double ExtraMs = 0)
{
    public double Ms { get; } = Math.Round(Spans.Sum(span => span.Ms) + ExtraMs, 3);

    /// <summary>Under this it is healthy, whatever its cause's limit.</summary>
    public double LeastMs { get; init; }

    /// <summary>That of most of its time.</summary>
    public Basis Basis { get; init; } =
        Spans.GroupBy(span => span.Span.Basis).MaxBy(alike => alike.Sum(span => span.Ms))?.Key ?? Basis.Measured;

    /// <inheritdoc cref="Cause.Rivals"/>
    public IReadOnlyList<string> Rivals { get; init; } = [];

    /// <summary>How many times a login does it.</summary>
    public double Count => Spans.Sum(span => span.Weight * span.Span.Runs);
    public bool IsMostlyOutside => ExtraMs > Ms / 2;
    public string? Endpoint => IsMostlyOutside ? null : Costliest(Spans, span => span.Request.Endpoint);
    public bool IsAtOneEndpoint =>
        IsMostlyOutside || Spans.GroupBy(span => span.Request.Endpoint).Any(group => group.Sum(span => span.Ms) > 0.9 * Ms);
    public string? Target => Costliest(Spans, span => span.Span.Target ?? "") is { Length: > 0 } target ? target : null;
    public string? Caller => Costliest(Spans.Where(span => span.Span.Target == Target), span => span.Span.Caller);
    public bool Blocks => Spans.Where(span => span.Span.Blocks).Sum(span => span.Ms) > Ms / 2;
    public string? Where => Place is not null && ShownAt is not null ? $"{Place} ({ShownAt})" : Place;

    private string? Place => Target is not null && Caller is not null ? $"{Target}, from {Caller}" : Target ?? Caller;
    private string? ShownAt => Costliest(Spans.Where(span => span.Span.Target == Target), span => span.Span.ShownAt);

    public static IEnumerable<Suspect> By<TKey>(IEnumerable<LoginSpan> spans, Func<Span, TKey> key) =>
        spans.GroupBy(each => key(each.Span)).Select(group => new Suspect([.. group]));

    private static string? Costliest(IEnumerable<LoginSpan> spans, Func<LoginSpan, string?> key) =>
        spans.GroupBy(key).Where(group => group.Key is not null).MaxBy(group => group.Sum(span => span.Ms))?.Key;
}

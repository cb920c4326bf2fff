using TokenSigningBench.Core.Text;
using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>Slow queries and calls that a log does not tie to a request. They were slow, but a login may not have waited for them.</summary>
internal sealed class LooseWorkCause : IPatternFinder
{
    private const int MostShown = 3;

    public IEnumerable<Cause> Find(Scene scene) =>
        scene
            .Trace.Loose.Where(span => !IsSeenInLogins(scene.Trace, span))
            .SelectMany(span => scene.PartsOf(Alone(scene.Trace, span)))
            .OrderByDescending(cause => cause.Ms)
            .Take(MostShown)
            .Select(cause =>
                cause with
                {
                    Share = null,
                    Endpoint = null,
                    ExpectedMs = null,
                    Basis = Basis.Suspected,
                    Headline = $"The log does not show which request waits for it, but it has {Format.Time(cause.Ms)} of {cause.What}",
                }
            );

    // Then the logins themselves say what it costs them.
    private static bool IsSeenInLogins(Trace trace, Span loose) =>
        trace.Requests.Any(request =>
            !request.IsEntangled
            && request.Spans.Any(span => span.Kind == loose.Kind && (span.Shape, span.Target) == (loose.Shape, loose.Target))
        );

    private static TypicalLogin Alone(Trace trace, Span span) => new(trace, [new(new("", 0, span.Ms, null, [span]), span, 1)], 1);
}

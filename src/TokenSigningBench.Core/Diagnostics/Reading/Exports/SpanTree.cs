using TokenSigningBench.Core.Diagnostics.Model;

namespace TokenSigningBench.Core.Diagnostics.Reading.Exports;

/// <summary>The spans of one trace of OpenTelemetry, which may cross several services.</summary>
internal sealed class SpanTree(IEnumerable<ExportedSpan> spans, Func<double> quickestArgon2Ms)
{
    // Also the end of a circle of parents, in a damaged file.
    private const int Deepest = 64;

    private readonly ILookup<string?, ExportedSpan> _children = spans
        .OrderBy(span => span.Received is null)
        .DistinctBy(span => span.Id)
        .ToLookup(span => span.ParentId);

    /// <summary>Where a gateway passes a request on, only the server behind it counts.</summary>
    public IEnumerable<ReportedRequest> Requests =>
        from span in _children.SelectMany(children => children)
        let request = span.Received
        where request is not null && !PassesOn(span, request.Path)
        select request with
        {
            Parts = () => PartsOf(span),
        };

    private List<Span> PartsOf(ExportedSpan request) => [.. _children[request.Id].SelectMany(child => Parts(child, request, null, 0))];

    private bool PassesOn(ExportedSpan span, string path) =>
        _children[span.Id].SelectMany(child => _children[child.Id].Append(child)).Any(inner => inner.Received?.Path == path);

    private List<Span> Parts(ExportedSpan span, ExportedSpan request, string? caller, int depth)
    {
        // Nobody waited for work that went on after the reply.
        var startMs = (span.Start - request.Start).TotalMilliseconds;
        if (depth == Deepest || startMs + span.Ms > request.Ms + 1)
            return [];

        caller = span.Method ?? caller;
        if (span.Kind is { } kind)
        {
            var part = kind switch
            {
                SpanKind.Query => Spans.Query(span.Subject, startMs, span.Ms),
                SpanKind.OutgoingCall => Spans.Call(span.Subject, startMs, span.Ms),
                _ => new(kind, startMs, span.Ms, span.Subject),
            } with
            {
                Caller = caller,
                Detail = span.Detail,
            };
            var waits = _children[span.Id]
                .Where(child => child.Kind is SpanKind.Network or SpanKind.ConnectionWait && kind != SpanKind.Network)
                .SelectMany(child => Parts(child, request, caller, depth + 1))
                .Select(wait => kind == SpanKind.OutgoingCall ? wait with { Target = part.Target } : wait)
                .ToList();

            // Keycloak's span of an Argon2 hash includes its wait for one of the slots, of which there is one for each core.
            if (span.IsArgon2 && span.Ms > 2 * quickestArgon2Ms())
                waits.Add(new(SpanKind.Queued, startMs, span.Ms - quickestArgon2Ms(), Caller: caller) { Basis = Basis.Estimated });
            return [part with { Ms = Math.Max(0, span.Ms - waits.Sum(wait => wait.Ms)) }, .. waits];
        }

        var inner = _children[span.Id].SelectMany(child => Parts(child, request, caller, depth + 1)).ToList();
        var ownMs = span.Ms - inner.Sum(part => part.Ms);
        return ownMs > 0 && span.Method is not null ? [.. inner, new(SpanKind.Framework, startMs, ownMs, span.Method)] : inner;
    }
}

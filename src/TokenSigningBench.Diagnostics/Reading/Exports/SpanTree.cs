using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Reading.Exports;

/// <summary>
/// The spans of one trace, which may cross several services. A span that two files both have counts once.
/// </summary>
internal sealed class SpanTree(IEnumerable<ExportedSpan> spans, Func<double> quickestArgon2Ms)
{
    // Also the end of a circle of parents, in a damaged file.
    private const int Deepest = 64;

    // The coarsest clock of an export.
    private const double TickMs = 1;

    private readonly ILookup<string?, ExportedSpan> _children = spans
        .OrderBy(span => span.Received is null)
        .DistinctBy(span => span.Id)
        .ToLookup(span => span.ParentId == span.Id ? null : span.ParentId);

    /// <summary>
    /// Counts the trace's messages, and gives its requests. Of one that a gateway passes on, only the server's counts.
    /// </summary>
    public List<Request> Requests(Recordings recordings)
    {
        var loose = _children.SelectMany(children => children).ToDictionary(span => span.Id);
        List<Request> requests = [];
        foreach (
            var span in loose
                .Values.Where(span => span.Received is { } request && !PassesOn(span, request.Path))
                .ToList()
        )
        {
            var own = Within(span, 0).ToList();
            own.ForEach(each => loose.Remove(each.Id));
            var messages = Hear(own, recordings);
            recordings.Messages.Tie(messages);
            requests.Add(ToRequest(span, own.Find(each => each.Grant is not null)?.Grant, messages));
        }

        Hear(loose.Values, recordings);
        return requests;
    }

    // An exception is recorded on each span that it passes through.
    private static List<Message> Hear(IEnumerable<ExportedSpan> spans, Recordings recordings) =>
        [
            .. spans
                .SelectMany(span => span.Events, (span, said) => (Said: said, span.Start))
                .DistinctBy(each => each.Said)
                .Select(each => recordings.Hear(each.Said.Level, each.Said.Source, each.Said.Text, each.Start))
                .OfType<Message>(),
        ];

    private Request ToRequest(ExportedSpan span, string? grant, List<Message> messages) =>
        span.Received! with
        {
            Grant = grant,
            Messages = messages,
            Parts = () => PartsBelow(span, span.Received, null, 0),
        };

    // Another server's request is its own.
    private IEnumerable<ExportedSpan> Within(ExportedSpan span, int depth) =>
        _children[span.Id]
            .Where(child => child.Received is null && depth < Deepest)
            .SelectMany(child => Within(child, depth + 1))
            .Prepend(span);

    private bool PassesOn(ExportedSpan span, string path) =>
        _children[span.Id]
            .SelectMany(child => _children[child.Id].Append(child))
            .Any(inner => inner.Received?.Path == path);

    private List<Span> PartsBelow(ExportedSpan span, Request request, string? caller, int depth) =>
        depth == Deepest ? [] : [.. _children[span.Id].SelectMany(child => Parts(child, request, caller, depth + 1))];

    private List<Span> Parts(ExportedSpan span, Request request, string? caller, int depth)
    {
        var leftMs = (request.Ms ?? 0) - (span.Start - request.Start!.Value).TotalMilliseconds;
        var isUnfinished = span.Ms is null || span.Ms > leftMs + TickMs;

        // A request that gave its usual reply did not wait for work that went on after it.
        var wasCutShort = request.Outcome is not null || request.Status is not (>= 100 and < 400);
        if (isUnfinished && (!wasCutShort || leftMs <= 0))
            return [];

        // The name of a call's span is the client library's, and its caller's is above it.
        caller = span.Kind == SpanKind.OutgoingCall ? caller ?? span.Method : span.Method ?? caller;
        var inner = PartsBelow(span, request, caller, depth);
        var ms = isUnfinished ? leftMs : span.Ms!.Value;
        if (span.Kind is null && span.Method is null)
            return inner;
        if (span.Kind is not { } kind)
            return [.. inner, new(SpanKind.Framework, Math.Max(0, ms - inner.Sum(part => part.Ms)), span.Method)];

        // A check of a password may also read its hash. Of a call, only the wait for a connection is not the other
        // party's time.
        if (kind != SpanKind.PasswordHash)
        {
            inner.RemoveAll(part =>
                kind == SpanKind.Network || part.Kind is not (SpanKind.Network or SpanKind.ConnectionWait)
            );
        }
        if (kind == SpanKind.OutgoingCall)
            inner = inner.ConvertAll(wait => wait with { Target = span.Subject });

        var ownMs = Math.Max(0, ms - inner.Sum(part => part.Ms));

        // Keycloak's span of an Argon2 hash includes its wait for one of the slots, of which there is one for each
        // core.
        if (span.IsArgon2 && ownMs > Criteria.Contrast * quickestArgon2Ms())
        {
            inner.Add(new(SpanKind.Queued, ownMs - quickestArgon2Ms(), Caller: caller) { Basis = Basis.Estimated });
            ownMs = quickestArgon2Ms();
        }

        var own = kind switch
        {
            SpanKind.Query => Spans.Query(span.Subject, ownMs),
            SpanKind.OutgoingCall => Spans.Call(span.Subject, ownMs),
            _ => new(kind, ownMs, span.Subject),
        };
        return
        [
            own with
            {
                Caller = caller,
                Party = span.Party,
                IsUnfinished = isUnfinished && !inner.Exists(part => part.IsUnfinished),
            },
            .. inner,
        ];
    }
}

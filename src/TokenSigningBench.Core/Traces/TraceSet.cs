using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Traces;

/// <summary>Makes one trace of several files' traces.</summary>
public static class TraceSet
{
    /// <summary>Files of one kind are joined, as rotated logs are. Different kinds may show the same logins, so the fullest is used.</summary>
    public static Trace? Join(IEnumerable<Trace> traces)
    {
        var kinds = traces.GroupBy(trace => trace.Kind).Select(kind => JoinAlike([.. kind])).OrderByDescending(Detail).ToList();
        if (kinds is not [var fullest, .. var others])
            return null;

        var unused = others.Where(other => other.Requests.Count > 0);
        return fullest with
        {
            Notes = [.. fullest.Notes, .. unused.Select(other => $"The times in {other.Source} were not used, as it shows no more.")],
        };
    }

    private static int Detail(Trace trace) => trace.Requests.SelectMany(request => request.Spans).DistinctBy(span => span.Kind).Count();

    private static Trace JoinAlike(List<Trace> traces)
    {
        if (traces is [var only])
            return only;

        // A line number means something in one file only.
        var gapped = traces.MaxBy(trace => trace.Gaps.Select(gap => gap.Ms).DefaultIfEmpty().Max()) ?? traces[0];
        TracedRequest Placed(Trace trace, TracedRequest request) =>
            request with
            {
                Spans = [.. request.Spans.Select(span => Within(trace, span))],
            };
        return (traces.MaxBy(Detail) ?? traces[0]) with
        {
            Source = $"{gapped.Source} and {Format.Count(traces.Count - 1, "other file")}",
            Requests = [.. traces.SelectMany(trace => trace.Requests, Placed).OrderBy(request => request.StartMs)],
            Visible = traces[0].Visible.Where(kind => traces.TrueForAll(trace => trace.Visible.Contains(kind))).ToHashSet(),
            Server = traces.Select(trace => trace.Server).FirstOrDefault(server => server is not null),
            Metadata = [.. traces.SelectMany(trace => trace.Metadata)],
            Loose = [.. traces.SelectMany(trace => trace.Loose, Within)],
            Gaps = gapped.Gaps,
            LateHeartbeatsMs = [.. traces.SelectMany(trace => trace.LateHeartbeatsMs)],
            Notes = [.. traces.SelectMany(trace => trace.Notes, (trace, note) => $"{trace.Source}: {note}")],
        };
    }

    private static Span Within(Trace trace, Span span) =>
        span.ShownAt is null ? span : span with { ShownAt = $"{span.ShownAt} of {trace.Source}" };
}

using System.Globalization;
using System.Text.Json;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Diagnostics.Reading.Exports;

/// <summary>The JSON of Jaeger's query API, which is also what its pages download.</summary>
internal static class JaegerSpans
{
    private static readonly double LatestMicroseconds =
        (DateTimeOffset.MaxValue - DateTimeOffset.UnixEpoch).TotalMicroseconds / 4;

    public static ExportedSpan? Read(JsonElement span)
    {
        if (span.Text("traceID") is not { } trace || span.Text("spanID") is not { } id)
            return null;
        if (Microseconds(span, "startTime") is not { } start || Microseconds(span, "duration") is not { } duration)
            return null;

        var tags = AttributesOf(span.Member("tags"));
        if (tags.Find("error") == "true")
            tags.With(ExportedSpan.StatusTag, ExportedSpan.ErrorStatus);

        var events = span.Member("logs")
            .Items()
            .Select(log => AttributesOf(log.Member("fields")))
            .Select(fields => (fields.Find("event", "message") ?? "", fields));

        var parent = span.Member("references")
            .Items()
            .FirstOrDefault(reference => reference.Text("refType") == "CHILD_OF")
            .Text("spanID");
        var timed = new ExportedSpan(
            trace,
            id,
            parent,
            DateTimeOffset.UnixEpoch.AddMicroseconds(start),
            duration / 1e3
        );
        return timed.Describe(span.Text("operationName") ?? "", tags.Find("span.kind"), tags, [.. events]);
    }

    public static long? Microseconds(JsonElement span, string name) =>
        long.TryParse(span.Text(name), NumberStyles.None, CultureInfo.InvariantCulture, out var value)
        && value < LatestMicroseconds
            ? value
            : null;

    private static Attributes AttributesOf(JsonElement list) =>
        list.Items().Aggregate(new Attributes(), (all, tag) => all.With(tag.Text("key"), tag.Text("value")));
}

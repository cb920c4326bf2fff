using System.Text.Json;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Diagnostics.Reading.Exports;

/// <summary>Zipkin's JSON, version 2.</summary>
internal static class ZipkinSpans
{
    public static ExportedSpan? Read(JsonElement span)
    {
        if (
            span.Text("traceId") is not { } trace
            || span.Text("id") is not { } id
            || JaegerSpans.Microseconds(span, "timestamp") is not { } start
        )
        {
            return null;
        }

        var tags = new Attributes();
        if (span.Member("tags") is { ValueKind: JsonValueKind.Object } members)
        {
            foreach (var tag in members.EnumerateObject())
                tags.With(tag.SafeName(), tag.Value.Text());
        }

        // This tag has the status's text, or is only there.
        if (span.Member("tags").Text("error") is { } error and not "false")
        {
            tags.With(ExportedSpan.StatusTag, ExportedSpan.ErrorStatus)
                .With(ExportedSpan.StatusTextTag, error == "true" ? null : error);
        }

        var events = span.Member("annotations")
            .Items()
            .Select(annotation => (annotation.Text("value") ?? "", new Attributes()));

        // Brave gives a server's span the id of its client's.
        var isShared = span.Text("shared") == "true";
        var timed = new ExportedSpan(
            trace,
            id,
            isShared ? null : span.Text("parentId"),
            DateTimeOffset.UnixEpoch.AddMicroseconds(start),
            JaegerSpans.Microseconds(span, "duration") / 1e3
        );
        return timed.Describe(span.Text("name") ?? "", span.Text("kind")?.ToLowerInvariant(), tags, [.. events]);
    }
}

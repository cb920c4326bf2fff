using System.Text.Json;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Diagnostics.Reading.Exports;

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

        Dictionary<string, string> tags = [];
        if (span.Member("tags") is { ValueKind: JsonValueKind.Object } members)
        {
            foreach (var tag in members.EnumerateObject())
                tags[tag.SafeName()] = tag.Value.Text() ?? "";
        }

        // Brave gives a server's span the id of its client's.
        var isShared = span.Text("shared") == "true";
        var timed = new ExportedSpan(
            trace,
            id,
            isShared ? null : span.Text("parentId"),
            DateTimeOffset.UnixEpoch.AddMicroseconds(start),
            (JaegerSpans.Microseconds(span, "duration") ?? 0) / 1e3
        );
        return timed.Describe(span.Text("name") ?? "", span.Text("kind")?.ToLowerInvariant(), tags);
    }
}

using System.Globalization;
using System.Text.Json;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Diagnostics.Reading.Exports;

/// <summary>The JSON of Jaeger's query API, which is also what its pages download.</summary>
internal static class JaegerSpans
{
    private static readonly double LatestMicroseconds = (DateTimeOffset.MaxValue - DateTimeOffset.UnixEpoch).TotalMicroseconds / 4;

    public static ExportedSpan? Read(JsonElement span)
    {
        if (span.Text("traceID") is not { } trace || span.Text("spanID") is not { } id)
            return null;
        if (Microseconds(span, "startTime") is not { } start || Microseconds(span, "duration") is not { } duration)
            return null;

        Dictionary<string, string> tags = [];
        foreach (var tag in span.Member("tags").Items())
        {
            if (tag.Text("key") is { } key && tag.Text("value") is { } value)
                tags[key] = value;
        }

        var parent = span.Member("references").Items().FirstOrDefault(reference => reference.Text("refType") == "CHILD_OF").Text("spanID");
        var timed = new ExportedSpan(trace, id, parent, DateTimeOffset.UnixEpoch.AddMicroseconds(start), duration / 1e3);
        return timed.Describe(span.Text("operationName") ?? "", tags.GetValueOrDefault("span.kind"), tags);
    }

    public static long? Microseconds(JsonElement span, string name) =>
        long.TryParse(span.Text(name), NumberStyles.None, CultureInfo.InvariantCulture, out var value) && value < LatestMicroseconds
            ? value
            : null;
}

using System.Globalization;
using System.Text.Json;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Diagnostics.Reading.Exports;

/// <summary>OTLP's JSON encoding, as the collector's file exporter, Tempo and the SDKs write it.</summary>
internal static class OtlpSpans
{
    private const int NanosecondsInTick = 100;

    public static ExportedSpan? Read(JsonElement span)
    {
        if (
            Field(span, "traceId", "trace_id") is not { } trace
            || Field(span, "spanId", "span_id") is not { } id
            || !long.TryParse(
                Field(span, "startTimeUnixNano", "start_time_unix_nano"),
                CultureInfo.InvariantCulture,
                out var start
            )
            || !long.TryParse(
                Field(span, "endTimeUnixNano", "end_time_unix_nano"),
                CultureInfo.InvariantCulture,
                out var end
            )
            || start < 0
            || end < start
        )
        {
            return null;
        }

        // The specification asks for the kind's number, and general protobuf writers give its name.
        var role = span.Text("kind") switch
        {
            "2" or "SPAN_KIND_SERVER" => "server",
            "3" or "SPAN_KIND_CLIENT" => "client",
            "4" or "SPAN_KIND_PRODUCER" => "producer",
            _ => null,
        };
        var (attributes, status) = (AttributesOf(span), span.Member("status"));
        if (status.Text("code") is "2" or "STATUS_CODE_ERROR")
        {
            attributes
                .With(ExportedSpan.StatusTag, ExportedSpan.ErrorStatus)
                .With(ExportedSpan.StatusTextTag, status.Text("message"));
        }

        var events = span.Member("events").Items().Select(each => (each.Text("name") ?? "", AttributesOf(each)));

        var began = DateTimeOffset.UnixEpoch.AddTicks(start / NanosecondsInTick);
        var timed = new ExportedSpan(
            trace,
            id,
            Field(span, "parentSpanId", "parent_span_id"),
            began,
            (end - start) / 1e6
        );
        return timed.Describe(span.Text("name") ?? "", role, attributes, [.. events]);
    }

    private static string? Field(JsonElement message, string jsonName, string protobufName) =>
        message.Text(jsonName) ?? message.Text(protobufName);

    private static Attributes AttributesOf(JsonElement owner)
    {
        var attributes = new Attributes();
        foreach (var attribute in owner.Member("attributes").Items())
        {
            var value = attribute.Member("value");
            attributes.With(
                attribute.Text("key"),
                Field(value, "stringValue", "string_value") ?? Field(value, "intValue", "int_value")
            );
        }

        return attributes;
    }
}

using System.Text.Json;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Diagnostics.Counting;

namespace TokenSigningBench.Diagnostics.Reading.Exports;

/// <summary>A file of OpenTelemetry's spans.</summary>
/// <param name="format">Its name, with the article.</param>
/// <param name="read">Gives null for a value that is no span.</param>
internal sealed class SpanExport(string format, Func<JsonElement, ExportedSpan?> read, SpanPool pool)
    : Export(pool.Tally)
{
    public override string Describe(InputContents contents) =>
        Records > 0
            ? $"{format} export of {Format.Count(Records, "span")}"
            : throw new InputException(
                $"It is {format} export with no span in it. Export a time in which people logged in."
            );

    protected override bool TryRead(JsonElement value, InputContents contents)
    {
        if (read(value) is { } span)
        {
            pool.Add(span);
            Records++;
            return true;
        }

        // One with no times may have been a request. A log record names its span too, but has no name of its own.
        var isSpan =
            (value.Text("name") ?? value.Text("operationName")) is not null
            && (value.Text("traceId") ?? value.Text("traceID")) is not null;
        Tally.LostRequests += isSpan ? 1 : 0;
        return isSpan;
    }
}

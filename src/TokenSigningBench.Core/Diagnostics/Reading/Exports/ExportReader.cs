using System.Text.Json;
using System.Text.RegularExpressions;
using TokenSigningBench.Core.Diagnostics.Model;
using TokenSigningBench.Core.Inputs;
using TokenSigningBench.Core.Inputs.JsonFiles;

namespace TokenSigningBench.Core.Diagnostics.Reading.Exports;

/// <summary>What a tracing system or a browser exported as JSON, which is read as it streams by.</summary>
internal sealed partial class ExportReader(LoginEndpoints endpoints) : IInputFormat
{
    public bool Recognises(InputStream input) => Choose(input) is not null;

    public void Read(InputStream input, InputContents contents)
    {
        if (Choose(input) is not { } export)
            return;

        using var text = new StreamReader(input);
        JsonChunks.Read(text, (value, _) => Walk(value, export, contents), dropsLongText: true);
        export.Finish(contents);
    }

    private IExport? Choose(InputStream input) =>
        Opening().Match(input.FirstText).Groups["name"].Value switch
        {
            "resourceSpans" or "resource_spans" or "scopeSpans" or "instrumentationLibrarySpans" or "batches" => new SpanExport(
                "OTLP",
                OtlpSpans.Read,
                endpoints
            ),
            "traceID" or "spanID" => new SpanExport("Jaeger", JaegerSpans.Read, endpoints),
            "traceId" => new SpanExport("Zipkin", ZipkinSpans.Read, endpoints),
            "log" => new HarExport(endpoints),
            _ => null,
        };

    private static void Walk(JsonElement value, IExport export, InputContents contents)
    {
        if (value.ValueKind == JsonValueKind.Array)
        {
            foreach (var item in value.EnumerateArray())
                Walk(item, export, contents);
        }
        else if (value.ValueKind == JsonValueKind.Object && !export.TryRead(value, contents))
        {
            foreach (var member in value.EnumerateObject())
                Walk(member.Value, export, contents);
        }
    }

    // A log's line may name a trace too, but does not list spans.
    [GeneratedRegex(
        """
            \A\s*[\[{](?:\s*"(?<name>log)"\s*:\s*\{\s*"(?:version|creator|browser|pages|entries|comment)"
            |.*?"(?<name>resourceSpans|resource_spans|scopeSpans|instrumentationLibrarySpans|batches)"\s*:\s*\[
            |(?=.*"spans"\s*:\s*\[).*?"(?<name>traceID|spanID)"
            |(?<=\[)(?=.*"(?:localEndpoint|duration)"\s*:)(?=.*"id"\s*:).*?"(?<name>traceId)")
            """,
        RegexOptions.Singleline | RegexOptions.IgnorePatternWhitespace
    )]
    private static partial Regex Opening();
}

/// <summary>One file of a kind of export, while it is read.</summary>
internal interface IExport
{
    /// <summary>Returns whether the object is one of its records.</summary>
    bool TryRead(JsonElement value, InputContents contents);

    void Finish(InputContents contents);
}

using System.Text.RegularExpressions;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Audit.Inputs.JsonFiles;
using TokenSigningBench.Diagnostics.Counting;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Reading.Exports;

/// <summary>What a tracing system or a browser exported, which is read as it streams by.</summary>
internal sealed partial class ExportReader(Recordings recordings) : IInputFormat
{
    // A request's spans come in any order, but close together.
    private const int SpansHeld = 50_000;

    private readonly SpanPool _spans = new(recordings, SpansHeld);

    // Its tables may come one after another, so a request is whole only at the end.
    private readonly SpanPool _insights = new(recordings, window: null);
    private readonly Tally _browser = new(EvidenceKind.Har, recordings.Steps);

    public bool Recognises(InputStream input) => Choose(input) is not null;

    public void Read(InputStream input, InputContents contents)
    {
        var export = Choose(input)!;
        using var text = new StreamReader(input);
        var isWhole = false;
        try
        {
            isWhole = export.Read(text, contents) && !input.IsCutOff();
        }
        catch (InputException error) when (export.Records > 0)
        {
            // What came before the damage is counted already.
            contents.Note(error.Message);
        }

        if (!isWhole && export.Records == 0)
            throw JsonChunks.CutOff();

        contents.Recording = export.Describe(contents);
        if (contents.Recording is null)
            return;

        export.Tally.Sources.Add(contents.Name);
        if (!isWhole)
            export.Tally.Caveats.Add(new(CaveatKind.CutOff, contents.Name));
    }

    public IEnumerable<Evidence> ToEvidence() =>
        new[] { _spans.ToEvidence(), _insights.ToEvidence(), _browser.ToEvidence() }.Where(evidence =>
            evidence.Sources.Count > 0
        );

    private Export? Choose(InputStream input) =>
        Opening().Match(input.FirstText).Groups["name"].Value switch
        {
            "resourceSpans" or "resource_spans" or "scopeSpans" or "instrumentationLibrarySpans" or "batches" =>
                new SpanExport("an OTLP", OtlpSpans.Read, _spans),
            "traceID" or "spanID" => new SpanExport("a Jaeger", JaegerSpans.Read, _spans),
            "traceId" => new SpanExport("a Zipkin", ZipkinSpans.Read, _spans),
            "log" => new HarExport(recordings, _browser),
            _ => InsightsExport.Of(input, _insights),
        };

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

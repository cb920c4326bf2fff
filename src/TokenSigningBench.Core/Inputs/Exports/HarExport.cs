using System.Globalization;
using System.Text.Json;
using TokenSigningBench.Core.Inputs.JsonFiles;
using TokenSigningBench.Core.Text;
using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Inputs.Exports;

/// <summary>A browser's record of its requests (HAR 1.2), and the tokens in them.</summary>
internal sealed class HarExport : IExport
{
    private const string NextStep =
        "A browser sees neither inside a request nor an application's own call to the token endpoint. Give tsb diagnose the server's log, or --pid ID.";

    // A browser gives a request that it abandoned the status 0 or -1.
    private const int Failed = 500;

    private readonly RequestSample _sample = new(new([]));
    private long _entries;

    public bool TryRead(JsonElement value, InputContents contents)
    {
        var request = value.Member("request");
        var response = value.Member("response");
        if (request.ValueKind != JsonValueKind.Object && response.ValueKind != JsonValueKind.Object)
            return false;

        _entries++;
        JsonScanner.Walk(value, contents, depth: 0);
        if (!Uri.TryCreate(request.Text("url"), UriKind.Absolute, out var url) || Ms(value, "time") is not (> 0 and var ms))
            return true;

        var hasStart = DateTimeOffset.TryParse(
            value.Text("startedDateTime"),
            CultureInfo.InvariantCulture,
            DateTimeStyles.AssumeUniversal,
            out var start
        );
        var status = response.Number("status") is >= 100 and var code ? code : Failed;
        _sample.Add(new(request.Text("method") ?? "", url.AbsolutePath, hasStart ? start : null, ms, status), () => Parts(value));
        return true;
    }

    public void Finish(InputContents contents)
    {
        // One that was trimmed to its tokens says nothing of time.
        if (_sample.LoginRequests == 0 && !contents.IsEmpty)
            return;

        var trace = _sample.ToTrace(contents.Name, new HashSet<SpanKind>()) with { Kind = EvidenceKind.Har, NextStep = NextStep };
        contents.Recorded = new($"a browser's record of {Format.Count(_entries, "request")}", trace);
    }

    private static IEnumerable<Span> Parts(JsonElement entry)
    {
        var timings = entry.Member("timings");
        var connectingMs = Ms(timings, "blocked") + Ms(timings, "dns") + Ms(timings, "connect");
        return [new(SpanKind.Framework, 0, connectingMs, "the browser's queue, DNS and connecting")];
    }

    // A phase that does not apply is -1.
    private static double Ms(JsonElement owner, string name) =>
        double.TryParse(owner.Text(name), CultureInfo.InvariantCulture, out var ms) && ms is > 0 and < 1e9 ? ms : 0;
}

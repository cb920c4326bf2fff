using System.Globalization;
using System.Text.Json;
using TokenSigningBench.Core.Inputs;
using TokenSigningBench.Core.Inputs.JsonFiles;
using TokenSigningBench.Core.Text;
using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Evidence.Exports;

/// <summary>A browser's record of its requests (HAR 1.2), and the tokens in them.</summary>
internal sealed class HarExport(LoginEndpoints endpoints) : IExport
{
    private const string NextStep =
        "A browser sees neither inside a request nor an application's own call to the token endpoint. Give tsb diagnose the server's log, or --pid ID.";

    private readonly LoginSample _sample = new(endpoints);
    private long _entries;

    public bool TryRead(JsonElement value, InputContents contents)
    {
        var request = value.Member("request");
        var response = value.Member("response");
        if (request.ValueKind != JsonValueKind.Object && response.ValueKind != JsonValueKind.Object)
            return false;

        _entries++;
        JsonScanner.Walk(value, contents, depth: 0);
        if (!Uri.TryCreate(request.Text("url"), UriKind.Absolute, out var url) || value.Text("time") is null)
        {
            _sample.LostRequests++;
            return true;
        }

        var hasStart = DateTimeOffset.TryParse(
            value.Text("startedDateTime"),
            CultureInfo.InvariantCulture,
            DateTimeStyles.AssumeUniversal,
            out var start
        );
        var (status, parts) = (response.Number("status") ?? 0, Parts(value));
        _sample.Add(new(request.Text("method") ?? "", url.AbsolutePath, hasStart ? start : null, Ms(value, "time"), status, () => parts));
        return true;
    }

    public void Finish(InputContents contents)
    {
        // One that was trimmed to its tokens says nothing of time.
        if (_sample.Requests == 0 && !contents.IsEmpty)
            return;

        var trace = _sample.ToTrace(EvidenceKind.Har, new(contents.Name)) with { NextStep = NextStep };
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

using System.Globalization;
using System.Text.Json;
using TokenSigningBench.Core.Diagnostics.Model;
using TokenSigningBench.Core.Diagnostics.Privacy;
using TokenSigningBench.Core.Inputs;
using TokenSigningBench.Core.Inputs.JsonFiles;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Diagnostics.Reading.Exports;

/// <summary>A browser's record of its requests (HAR 1.2), and the tokens in them.</summary>
internal sealed class HarExport(LoginEndpoints endpoints) : IExport
{
    private const string NextStep =
        "A browser sees neither inside a request nor an application's own call to the token endpoint. Give tsb diagnose the server's log, or --pid ID.";

    private readonly LoginSample _sample = new(endpoints);
    private readonly UserNames _users = new();
    private long _entries;

    public bool TryRead(JsonElement value, InputContents contents)
    {
        var request = value.Member("request");
        var response = value.Member("response");
        if (request.ValueKind != JsonValueKind.Object && response.ValueKind != JsonValueKind.Object)
            return false;

        _entries++;
        _users.Add(UserNames.In($"{request.Member("postData").Text("text")}"));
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
        contents.Recorded = new($"a browser's record of {Format.Count(_entries, "request")}", trace) { Users = _users };
    }

    private static IEnumerable<Span> Parts(JsonElement entry)
    {
        var timings = entry.Member("timings");

        // The time of connecting includes that of TLS.
        Span Network(string detail, double ms) => new(SpanKind.Network, 0, Math.Max(0, ms)) { Detail = detail };
        return
        [
            new(SpanKind.Framework, 0, Ms(timings, "blocked"), "the browser's own queue"),
            Network(Details.Dns, Ms(timings, "dns")),
            Network(Details.Connecting, Ms(timings, "connect") - Ms(timings, "ssl")),
            Network(Details.Tls, Ms(timings, "ssl")),
        ];
    }

    // A phase that does not apply is -1.
    private static double Ms(JsonElement owner, string name) =>
        double.TryParse(owner.Text(name), CultureInfo.InvariantCulture, out var ms) && ms is > 0 and < 1e9 ? ms : 0;
}

using System.Globalization;
using System.Text.Json;
using System.Text.RegularExpressions;
using System.Web;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Audit.Inputs.JsonFiles;
using TokenSigningBench.Client;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Diagnostics.Counting;
using TokenSigningBench.Diagnostics.Model;
using TokenSigningBench.Diagnostics.Privacy;

namespace TokenSigningBench.Diagnostics.Reading.Exports;

/// <summary>A browser's record of its requests (HAR 1.2), and the tokens in them.</summary>
internal sealed partial class HarExport(Recordings recordings, Tally tally) : Export(tally)
{
    private long _untimed;

    public override string? Describe(InputContents contents)
    {
        // One that was trimmed to its tokens says nothing of time.
        if (_untimed == Records && !contents.IsEmpty)
            return null;

        Tally.LostRequests += _untimed;
        return $"a browser's record of {Format.Count(Records, "request")}";
    }

    protected override bool TryRead(JsonElement value, InputContents contents)
    {
        var (request, response) = (value.Member("request"), value.Member("response"));
        if (request.ValueKind != JsonValueKind.Object && response.ValueKind != JsonValueKind.Object)
            return false;

        var form = FormOf(request.Member("postData"));
        recordings.Users.Add(UserNames.In(form));
        JsonScanner.Walk(value, contents, depth: 0);
        Records++;
        if (!Uri.TryCreate(request.Text("url"), UriKind.Absolute, out var url) || Ms(value, "time") is not { } ms)
        {
            _untimed++;
            return true;
        }

        var hasStart = DateTimeOffset.TryParse(
            value.Text("startedDateTime"),
            CultureInfo.InvariantCulture,
            DateTimeStyles.AssumeUniversal,
            out var start
        );
        var parts = Parts(value.Member("timings"));
        var read = new Request(
            request.Text("method") ?? "",
            url.AbsolutePath,
            hasStart ? start : null,
            ms,
            response.Number("status") ?? 0
        )
        {
            Grant = HttpUtility.ParseQueryString(form)["grant_type"],
            Parts = () => parts,
        };
        Tally.Add(WithError(read, response));
        return true;
    }

    private static string FormOf(JsonElement posted) =>
        posted.Text("text")
        ?? string.Join(
            '&',
            posted.Member("params").Items().Select(field => $"{field.Text("name")}={field.Text("value")}")
        );

    // OAuth gives an error in the address that it redirects to, or in the body of a refusal (RFC 6749, 4.1.2.1 and
    // 5.2).
    private Request WithError(Request request, JsonElement response)
    {
        var header = response
            .Member("headers")
            .Items()
            .FirstOrDefault(each => "Location".Equals(each.Text("name"), StringComparison.OrdinalIgnoreCase));
        var query = HttpUtility.ParseQueryString(
            (header.Text("value") ?? response.Text("redirectURL") ?? "").Replace('#', '&').Replace('?', '&')
        );
        var body = request.Status >= 400 ? response.Member("content").Member("text").Nested() : default;
        string? Field(string name) => query[name] ?? body.Text(name);
        if (Field("error") is not { } error || !ErrorCode().IsMatch(error))
            return request;

        var text = $"error={error} {Field("error_description")}".TrimEnd();
        Message[] messages = recordings.Hear(Level.Warning, null, text, request.Start) is { } message ? [message] : [];
        recordings.Messages.Tie(messages);

        // Such a redirect has the status of a success. A silent attempt is told that the user must log in, and a user
        // may say no.
        Outcome? outcome = error switch
        {
            _ when request.Status >= 400 => null,
            _ when error.EndsWith("_required", StringComparison.Ordinal) => Outcome.Continued,
            "access_denied" => Outcome.Refused,
            _ => Outcome.Failed,
        };
        return request with { Messages = messages, Outcome = outcome };
    }

    private static List<Span> Parts(JsonElement timings)
    {
        Span Network(Party party, double? ms) => new(SpanKind.Network, Math.Max(0, ms ?? 0)) { Party = party };

        // The time of connecting includes that of TLS.
        return
        [
            new(SpanKind.Framework, Ms(timings, "blocked") ?? 0, "the browser's own queue"),
            Network(Party.Dns, Ms(timings, "dns")),
            Network(Party.Connecting, Ms(timings, "connect") - (Ms(timings, "ssl") ?? 0)),
            Network(Party.Tls, Ms(timings, "ssl")),
        ];
    }

    // A phase that does not apply is -1.
    private static double? Ms(JsonElement owner, string name) =>
        double.TryParse(owner.Text(name), CultureInfo.InvariantCulture, out var ms) && ms is >= 0 and < 1e9 ? ms : null;

    [GeneratedRegex(@"^[a-z]{1,20}(?:_[a-z]{1,20}){1,5}\z")]
    private static partial Regex ErrorCode();
}

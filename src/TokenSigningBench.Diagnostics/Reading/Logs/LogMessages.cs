using System.Buffers;
using System.Globalization;
using System.Text.RegularExpressions;

namespace TokenSigningBench.Diagnostics.Reading.Logs;

/// <summary>The messages of ASP.NET Core, EF Core, HttpClient, Serilog and Keycloak that we know.</summary>
internal static partial class LogMessages
{
    private static readonly Line[] Known =
    [
        new("Request starting ", Starting(), match => Request(match)),
        new("Request finished ", Finished(), match => Finish(match)),
        new("Executing DbCommand ", Statement(), match => new QueryStarted(match.Groups["sql"].Value)),
        new("Executed DbCommand (", Command(), Query),
        new("Failed executing DbCommand (", Command(), Query),
        new("HTTP request failed after ", Called(), match => new CallEnded(Ms(match), IsOuter: true)),
        new(
            "Start processing HTTP request ",
            Calling(),
            match => new CallStarted(match.Groups["url"].Value, IsOuter: true)
        ),
        new("Sending HTTP request ", Calling(), match => new CallStarted(match.Groups["url"].Value, IsOuter: false)),
        new("End processing HTTP request after ", Called(), match => new CallEnded(Ms(match), IsOuter: true)),
        new("Received HTTP response headers after ", Called(), match => new CallEnded(Ms(match), IsOuter: false)),
        new("Received HTTP response after ", Called(), match => new CallEnded(Ms(match), IsOuter: false)),
        new("Invoking IdentityServer endpoint: ", Invoking(), match => new EndpointInvoked(match.Groups["path"].Value)),
        new("Application started. ", Anything(), _ => new ServerStarted()),
        new("(powered by Quarkus ", Anything(), _ => new ServerStarted()),
        new("Application is shutting down", Anything(), _ => new ServerStopping()),
        new("Keycloak stopped in ", Anything(), _ => new ServerStopping()),
    ];

    private const string Responded = " responded ";

    private static readonly SearchValues<string> Openings = SearchValues.Create(
        [.. Known.Select(message => message.Opening), Responded],
        StringComparison.Ordinal
    );

    public static bool MayHaveEvent(string text) => text.AsSpan().ContainsAny(Openings);

    /// <summary>What stands before a message that we know.</summary>
    public static ReadOnlySpan<char> Before(string text) =>
        text.AsSpan(0, Math.Max(0, text.AsSpan().IndexOfAny(Openings)));

    public static LogEvent? EventIn(string text)
    {
        var at = text.AsSpan().IndexOfAny(Openings);
        if (at < 0)
            return null;

        foreach (var message in Known)
        {
            if (!text.AsSpan(at).StartsWith(message.Opening))
                continue;

            // Serilog's older template puts each value in quotes. SQL needs its own.
            var rest = text[(at + message.Opening.Length)..];
            var match = message.Rest.Match(
                message.Opening.Contains("DbCommand", StringComparison.Ordinal)
                    ? rest
                    : rest.Replace("\"", "", StringComparison.Ordinal)
            );
            return match.Success ? message.Read(match) : new Unreadable();
        }

        var summary = Summary().Match(text.Replace("\"", "", StringComparison.Ordinal));
        return summary.Success ? Finish(summary) with { IsSummary = true } : null;
    }

    private static QueryRan Query(Match match) => new(match.Groups["sql"].Value, WholeMs(match.Groups["ms"].ValueSpan));

    private static RequestStarted Request(Match match) => new(match.Groups["method"].Value, match.Groups["path"].Value);

    private static RequestFinished Finish(Match match) =>
        new(
            match.Groups["path"].Success ? Request(match) : null,
            int.Parse(match.Groups["status"].ValueSpan, CultureInfo.InvariantCulture),
            Ms(match)
        );

    // Serilog writes numbers in the server's culture.
    private static double Ms(Match match) =>
        double.Parse(match.Groups["ms"].Value.Replace(',', '.'), CultureInfo.InvariantCulture);

    // EF Core writes whole milliseconds, with separators between thousands.
    private static double WholeMs(ReadOnlySpan<char> text)
    {
        var ms = 0.0;
        foreach (var character in text)
            ms = char.IsAsciiDigit(character) ? (10 * ms) + (character - '0') : ms;
        return ms;
    }

    private const string Time = "(?<ms>[0-9]{1,9}(?:[.,][0-9]{1,20})?) ?ms";
    private const string MethodAndUrl = @"HTTP/[0-9.]+ (?<method>[A-Z]+) \w+://[^/\s]*(?<path>[^?\s]*)";

    [GeneratedRegex("^" + MethodAndUrl)]
    private static partial Regex Starting();

    // ASP.NET Core 5 to 7 repeat the request's content type and length before the dash.
    [GeneratedRegex(
        $@"^(?:in {Time} (?<status>[0-9]{{3}})|{MethodAndUrl}(?>\S*) (?:\S+ \S+ )??- (?<status>[0-9]{{3}}) .{{0,200}}?(?<= ){Time})"
    )]
    private static partial Regex Finished();

    [GeneratedRegex(
        $@"HTTP (?<method>[A-Z]+) (?<path>/[^?\s]{{0,2000}})\S{{0,8000}} responded (?<status>[0-9]{{3}}) in {Time}"
    )]
    private static partial Regex Summary();

    // The parameters' values may be logged and hold anything, so the statement is what follows the timeout.
    [GeneratedRegex(
        """^"?(?<ms>[0-9][0-9,.\s]{0,11})"?ms\)(?:.*CommandTimeout='"?[0-9]+"?'\][\s"]*(?<sql>.*))?""",
        RegexOptions.Singleline
    )]
    private static partial Regex Command();

    [GeneratedRegex("""^(?:.*CommandTimeout='"?[0-9]+"?'\][\s"]*(?<sql>.*))?""", RegexOptions.Singleline)]
    private static partial Regex Statement();

    [GeneratedRegex(@"^[A-Z]+ (?<url>[^?\s|]+)")]
    private static partial Regex Calling();

    [GeneratedRegex("^" + Time)]
    private static partial Regex Called();

    [GeneratedRegex(@"^\S+ for (?<path>/[^?\s]*)")]
    private static partial Regex Invoking();

    [GeneratedRegex("^")]
    private static partial Regex Anything();

    /// <param name="Rest">Matches what follows the opening words.</param>
    private sealed record Line(string Opening, Regex Rest, Func<Match, LogEvent> Read);
}

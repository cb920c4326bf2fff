using System.Globalization;
using System.Text.Json;

namespace TokenSigningBench.Tests.Diagnostics.Files;

/// <summary>A request to write down as each kind of evidence would have it.</summary>
/// <param name="QueryMs">How much of it is one statement.</param>
internal sealed record Visit(
    string Method,
    string Path,
    DateTime Start,
    double Ms,
    int Status = 200,
    double QueryMs = 0
)
{
    public const string Sql = "SELECT 1 FROM \"Orders\" WHERE 1 = 1";
    public static readonly DateTime Monday = new(2026, 3, 2, 0, 0, 0, DateTimeKind.Utc);

    private DateTime End => Start.AddMilliseconds(Ms);

    /// <summary>A login of 110 ms, and a statement in its token request.</summary>
    public static Visit[] Login(DateTime start, double queryMs = 0, int status = 200, string tenant = "") =>
        [
            new("POST", $"{tenant}/Account/Login", start, 80, 302),
            new("GET", $"{tenant}/connect/authorize", start.AddMilliseconds(100), 15, 302),
            new("POST", $"{tenant}/connect/token", start.AddMilliseconds(200), 15 + queryMs, status, queryMs),
        ];

    public static string Log(IEnumerable<Visit> visits, string timeFormat = "yyyy-MM-dd HH:mm:ss.fff")
    {
        static IEnumerable<(DateTime At, string Text)> Lines(Visit visit, int number)
        {
            var (id, request) = ($"[INF] 0HN7ABCDEFGHI:{number:X8}", $"HTTP/1.1 {visit.Method} https://h{visit.Path}");
            yield return (visit.Start, $"{id} Request starting {request} - - -");
            if (visit.QueryMs > 0)
            {
                yield return (
                    visit.End,
                    $"{id} Executed DbCommand ({visit.QueryMs:F0}ms) [Parameters=[], CommandType='Text', CommandTimeout='30']\n{Sql}"
                );
            }
            yield return (
                visit.End,
                string.Create(
                    CultureInfo.InvariantCulture,
                    $"{id} Request finished {request} - {visit.Status} 0 null {visit.Ms:F4}ms"
                )
            );
        }

        return string.Join(
            '\n',
            visits
                .SelectMany(Lines)
                .OrderBy(line => line.At)
                .Select(line => $"{line.At.ToString(timeFormat, CultureInfo.InvariantCulture)} {line.Text}")
        );
    }

    public static string Har(IEnumerable<Visit> visits)
    {
        var entries = visits.Select(visit => new
        {
            startedDateTime = visit.Start,
            time = visit.Ms,
            request = new { method = visit.Method, url = $"https://h{visit.Path}" },
            response = new { status = visit.Status },
        });
        return JsonSerializer.Serialize(new { log = new { version = "1.2", entries } });
    }
}

using System.Globalization;
using System.Text.RegularExpressions;

namespace TokenSigningBench.Diagnostics.Reading.Url;

/// <summary>Reads what a server says about its own time, in the W3C Server-Timing header.</summary>
internal static partial class ServerTiming
{
    public const int MostMetrics = 20;

    /// <summary>The milliseconds of each metric that has a duration.</summary>
    public static Dictionary<string, double> Parse(string header) =>
        Metric()
            .Matches(header)
            .GroupBy(
                match => match.Groups[1].Value,
                match => double.Parse(match.Groups[2].ValueSpan, CultureInfo.InvariantCulture)
            )
            .Take(MostMetrics)
            .ToDictionary(metric => metric.Key, metric => metric.Sum());

    [GeneratedRegex(@"(?:^|,)\s*([\w-]{1,30})[^,]{0,80}?;\s*dur=([0-9]{1,9}(?:\.[0-9]{1,9})?)")]
    private static partial Regex Metric();
}

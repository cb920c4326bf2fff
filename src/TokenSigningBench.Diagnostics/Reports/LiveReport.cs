using TokenSigningBench.Common.Documents;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Diagnostics.Reading.Url;

namespace TokenSigningBench.Diagnostics.Reports;

/// <summary>A live server's steps, as they were timed from here.</summary>
internal static class LiveReport
{
    private const int MetricsShown = 2;

    public static Block[] Build(Observations seen) =>
        [
            new Heading("Each step, measured from here"),
            Table.Of(
                seen.Steps,
                new("Step", step => step.Name),
                new("Median", step => Format.Time(step.MedianMs), IsNumeric: true),
                new("p95", step => Format.Time(step.P95Ms), IsNumeric: true),
                new("Server-Timing", Reported) { IsOptional = true }
            ),
        ];

    private static string? Reported(TimedStep step)
    {
        var largest = step
            .ServerTimingMs?.Where(metric => metric.Value >= 1)
            .OrderByDescending(metric => metric.Value)
            .Take(MetricsShown);
        return largest is null
            ? null
            : string.Join(", ", largest.Select(metric => $"{metric.Key} {Format.Time(metric.Value)}"));
    }
}

using TokenSigningBench.Core.Diagnosis;
using TokenSigningBench.Core.Live;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Reports;

/// <summary>A live server's steps, and how the figures came about.</summary>
public static class LiveReport
{
    private const int BarWidth = 24;
    private const int MetricsShown = 2;

    public static Block[] Build(Observations seen, LiveVerdict verdict, IReadOnlyList<string> notes)
    {
        var steps = seen.Login;
        Column<Step>[] times =
        [
            new("Step", step => step.Name),
            new("Median", step => Format.Time(step.MedianMs), IsNumeric: true),
            new("p95", step => Format.Time(step.P95Ms), IsNumeric: true),
        ];
        (string Name, double Ms, double? Limit)[] parts =
        [
            ("Signing", verdict.SigningMs, verdict.Thresholds.SigningMs),
            ("Password check", verdict.PasswordCheckMs, verdict.Thresholds.PasswordCheckMs),
            ("Elsewhere", verdict.ElsewhereMs, verdict.Thresholds.ElsewhereMs),
            ("Network", verdict.NetworkMs, null),
        ];
        return
        [
            new Heading("Connection, metadata and probes, measured from here"),
            Table.Of(seen.Metadata.Concat(seen.Probes), times),
            .. steps.Count == 0
                ? Array.Empty<Block>()
                :
                [
                    new Heading($"One login, by the median of each step: {Format.Time(verdict.TotalMs)}"),
                    Table.Of(
                        steps,
                        [
                            .. times,
                            new("Server-Timing", Reported) { IsOptional = true },
                            new(
                                "Waterfall",
                                step =>
                                    Figures.Bar(
                                        steps.TakeWhile(earlier => earlier != step).Sum(earlier => earlier.MedianMs),
                                        step.MedianMs,
                                        verdict.TotalMs,
                                        BarWidth
                                    ),
                                IsDrawn: true
                            ),
                        ]
                    ),
                    Table.Of(
                        parts,
                        new("Part", part => part.Name),
                        new("Time", part => Format.Time(part.Ms), IsNumeric: true),
                        new("Stands out above", part => part.Limit is { } limit ? $"{Format.Trimmed(limit)} ms" : null, IsNumeric: true)
                    ),
                ],
            new Heading("What this rests on"),
            new Bullets(notes),
        ];
    }

    private static string? Reported(Step step)
    {
        var largest = step.ServerTimingMs?.Where(metric => metric.Value >= 1).OrderByDescending(metric => metric.Value).Take(MetricsShown);
        return largest is null ? null : string.Join(", ", largest.Select(metric => $"{metric.Key} {Format.Time(metric.Value)}"));
    }
}

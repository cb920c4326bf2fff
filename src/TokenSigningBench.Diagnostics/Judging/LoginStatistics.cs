using TokenSigningBench.Client;
using TokenSigningBench.Diagnostics.Counting;

namespace TokenSigningBench.Diagnostics.Judging;

/// <summary>How the logins ended, and what they took.</summary>
/// <param name="P50Ms">Unless we made the logins, the sum of their steps' medians.</param>
/// <param name="P95Ms">
/// The same, with one step at its p95: the one that then adds most. So is <paramref name="MaxMs"/>.
/// </param>
public sealed record LoginStatistics(
    long Count,
    long Succeeded,
    long Refused,
    long Failed,
    long Abandoned,
    long Running,
    double P50Ms,
    double P95Ms,
    double MaxMs
)
{
    public double MeanMs { get; init; }

    /// <summary>The standard error of the mean. Null with fewer than two times.</summary>
    public double? MeanErrorMs { get; init; }

    /// <param name="parts">The times of each step of a usual login, or of whole logins.</param>
    internal static LoginStatistics Of(Dictionary<Outcome, double> outcomes, List<List<Batch>> parts)
    {
        long Count(params Outcome[] some) => (long)Math.Round(some.Sum(outcome => outcomes[outcome]));
        var medianMs = parts.Sum(part => part.PercentileMs(0.5));
        double WithWorst(Func<List<Batch>, double> ms) =>
            Math.Round(medianMs + parts.Select(part => ms(part) - part.PercentileMs(0.5)).DefaultIfEmpty().Max(), 3);

        return new(
            Count([.. outcomes.Keys.Except([Outcome.Continued, Outcome.Rejected])]),
            Count(Outcome.Succeeded),
            Count(Outcome.Refused),
            Count(Outcome.Failed),
            Count(Outcome.Abandoned),
            Count(Outcome.Running, Outcome.Unended),
            Math.Round(medianMs, 3),
            WithWorst(part => part.PercentileMs(0.95)),
            WithWorst(part => part.Max(batch => batch.MaxMs) ?? 0)
        )
        {
            MeanMs = Math.Round(parts.Sum(part => part.MeanMs()), 3),
            MeanErrorMs = parts.Exists(part => part.Total() > 1)
                ? Math.Round(Math.Sqrt(parts.Sum(SquaredError)), 3)
                : null,
        };
    }

    private static double SquaredError(List<Batch> times)
    {
        var (meanMs, count) = (times.MeanMs(), times.Total());
        return times.Sum(batch => batch.Count * Math.Pow(batch.Ms - meanMs ?? 0, 2)) / Math.Max(1, count * (count - 1));
    }
}

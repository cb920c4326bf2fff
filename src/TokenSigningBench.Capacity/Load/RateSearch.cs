using System.Globalization;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Capacity.Load;

/// <summary>
/// Finds the highest rate that holds a target: it doubles until the target breaks, then halves the gap.
/// </summary>
public static class RateSearch
{
    public const int MostSteps = 14;
    public const double HighestRate = 20_000;

    /// <summary>The next rate to try, or null when the answer is within a tenth.</summary>
    public static double? Next(IReadOnlyList<TriedRate> tried)
    {
        var held = tried.Where(step => step.Held).Max(step => (double?)step.Rate);
        var broke = tried.Where(step => !step.Held).Min(step => (double?)step.Rate);
        var next = (held, broke) switch
        {
            ({ } low, null) when low < HighestRate => Math.Min(2 * low, HighestRate),
            (null, > 0.5) => broke / 2,
            ({ } low, { } high) when high > 1.1 * low => (low + high) / 2,
            _ => null,
        };
        return tried.Count < MostSteps && next is { } rate
            ? double.Parse(Format.Trimmed(rate), CultureInfo.InvariantCulture)
            : null;
    }
}

public sealed record TriedRate(double Rate, bool Held);

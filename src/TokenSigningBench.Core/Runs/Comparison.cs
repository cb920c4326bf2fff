using TokenSigningBench.Core.Servers;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Runs;

/// <summary>A case's time in one run, as a multiple of its time in the baseline.</summary>
/// <param name="Error">At least the 5% by which runs differ anyway.</param>
public sealed record Change(string Id, string Run, double MeanMs, double BaselineMs, double Ratio, double Error)
{
    /// <summary>Whether the ratio's whole interval is past the limit.</summary>
    public bool IsSlowerBy(double share) => Ratio - Error > 1 + share;

    public bool IsFaster => Ratio + Error < 1;
}

/// <summary>Several runs against the first.</summary>
/// <param name="Runs">With labels that differ.</param>
public sealed record Comparison(IReadOnlyList<Run> Runs, IReadOnlyList<Change> Changes)
{
    public static Comparison Of(IReadOnlyList<Run> runs)
    {
        List<Run> named =
        [
            .. runs.Select(
                (run, index) => runs.Count(other => other.Label == run.Label) > 1 ? run with { Label = $"{run.Label} #{index + 1}" } : run
            ),
        ];
        var baseline = named[0].Measurements.ToDictionary(m => m.Id);
        return new(
            named,
            [
                .. from run in named.Skip(1)
                from m in run.Measurements
                where baseline.ContainsKey(m.Id)
                let ratio = Ratio.Of(m, baseline[m.Id])
                select new Change(
                    m.Id,
                    run.Label,
                    m.MeanMs,
                    baseline[m.Id].MeanMs,
                    ratio.Value,
                    Math.Max(ratio.Error, ratio.Value * Ratio.SmallestDifference)
                ),
            ]
        );
    }
}

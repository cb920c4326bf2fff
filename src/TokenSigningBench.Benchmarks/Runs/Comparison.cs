using System.Text.Json.Serialization;
using System.Text.RegularExpressions;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Benchmarks.Runs;

/// <summary>A case's time in one run, as a multiple of its time in the baseline.</summary>
public sealed class Change(string run, Measurement later, Measurement baseline, double? coreRatio = null)
{
    public string Id => later.Id;

    /// <summary>Where the baseline timed another key of the user's.</summary>
    public string? BaselineId => baseline.Id == later.Id ? null : baseline.Id;

    public string Run => run;

    public double MeanMs => later.CostMs;

    public double BaselineMs => baseline.CostMs;

    public double Ratio => Measured.Value;

    /// <summary>At least the 5% by which runs differ anyway.</summary>
    public double Error => Math.Max(Measured.Error, Ratio * Runs.Ratio.SmallestDifference);

    /// <summary>The same ratio for fixed arithmetic, where both runs are from one kind of machine.</summary>
    public double? CoreRatio => coreRatio;

    public bool IsFaster => Ratio + Error < 1;

    [JsonIgnore]
    public Ratio Measured => Runs.Ratio.BetweenRuns(later, baseline);

    [JsonIgnore]
    public bool HasNoisyTerm => later.Noisy || baseline.Noisy;

    [JsonIgnore]
    public bool ClocksDiffer => later.Clock != baseline.Clock;

    /// <summary>Whether the ratio's whole interval is past the limit.</summary>
    public bool IsSlowerBy(double share) => Ratio - Error > 1 + share;
}

/// <summary>Several runs against the first.</summary>
/// <param name="Runs">With labels that differ.</param>
public sealed partial record Comparison(IReadOnlyList<Run> Runs, IReadOnlyList<Change> Changes)
{
    public static Comparison Of(IReadOnlyList<Run> runs)
    {
        List<Run> named =
        [
            .. runs.Select(
                (run, index) =>
                    runs.Count(other => other.Label == run.Label) > 1
                        ? run with
                        {
                            Label = $"{run.Label} #{index + 1}",
                        }
                        : run
            ),
        ];
        var changes =
            from run in named.Skip(1)
            from later in run.Measurements.DistinctBy(Subject)
            join baseline in named[0].Measurements.DistinctBy(Subject) on Subject(later) equals Subject(baseline)
            select new Change(run.Label, later, baseline, CoreRatio(run, named[0]));
        return new(named, [.. changes]);
    }

    /// <summary>
    /// What cases are matched by: the id, but the user's key is one subject whatever its size or algorithm.
    /// </summary>
    public static string Subject(Measurement measurement) => UsersKey().Replace(measurement.Id, $"/{CaseNames.Yours}");

    /// <summary>Null if the run and the baseline timed their shared cases by the same clocks.</summary>
    public string? ClockNote(Run run)
    {
        var count = Changes.Count(change => change.Run == run.Label && change.ClocksDiffer);
        return count == 0
            ? null
            : $"{run.Label} and {Runs[0].Label} timed {Format.Count(count, "case")} by different clocks. "
                + "Wall time includes waiting for a core, and CPU time does not.";
    }

    private static double? CoreRatio(Run run, Run baseline)
    {
        static (string, string?, string?) Kind(Machine machine) => (machine.Cpu, machine.Architecture, machine.Runtime);
        return
            Kind(run.Machine) == Kind(baseline.Machine)
            && run.YardstickMs / baseline.YardstickMs is > 0.01 and < 100 and var ratio
            ? ratio
            : null;
    }

    [GeneratedRegex($"/[^/]+/[^/]+/{CaseNames.Yours}$")]
    private static partial Regex UsersKey();
}

using TokenSigningBench.Core.Runs;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Sizing;

/// <summary>The requests whose whole cost was given, or measured in the fastest clean step of a load run.</summary>
internal static class WholeCosts
{
    public static Dictionary<string, DemandPart> Find(SizingRequest request, List<string> warnings)
    {
        foreach (var run in request.Runs.Where(run => run.Measurements.Any(m => m.Load is not null)))
            RequireUsable(run, request.Peaks, warnings);

        Dictionary<string, DemandPart> whole = [];
        foreach (var peak in request.Peaks)
        {
            var steps = request.Runs.SelectMany(run => run.Measurements, (run, m) => (run.Label, m.Load));
            var (label, best) = steps
                .Where(step => step.Load is { CpuMsPerRequest: > 0, Errors: 0 } && step.Load.Scenario == peak.Scenario)
                .OrderByDescending(step => (step.Load?.Overloaded == false, step.Load?.Throughput))
                .FirstOrDefault();
            if (peak.CpuMs is { } supplied)
            {
                whole[peak.Scenario] = new(DemandPart.Whole, supplied, "supplied");
            }
            else if (best is { CpuMsPerRequest: { } measured })
            {
                whole[peak.Scenario] = new(DemandPart.Whole, measured, $"measured under load in run '{label}'");
                if (best.Caution() is { } caution)
                    warnings.Add($"The cost of a {peak.Scenario} is that of run '{label}'. {caution}");
            }
        }

        if (whole.Count > 0 && (request.Setup.Inputs.Count > 0 || request.Choices != new CostChoices()))
        {
            warnings.Insert(
                0,
                $"The whole cost of {Format.List(whole.Keys)} was given or measured under load, so the inputs, key, hash and overhead do not change it."
            );
        }
        return whole;
    }

    private static void RequireUsable(Run run, IReadOnlyList<Peak> peaks, List<string> warnings)
    {
        var timed = run.Measurements.Where(m => m.Load is { CpuMsPerRequest: > 0 }).ToList();
        if (timed.Count == 0)
        {
            throw new InputException(
                $"Run '{run.Label}' has no CPU time of the server, so it cannot size one. "
                    + "Run tsb load again with --pid ID or --metrics URL for each node, or give the cost with --login-cpu."
            );
        }

        var wanted = timed.Where(m => peaks.Any(peak => peak.Scenario == m.Load?.Scenario)).ToList();
        if (wanted.Count == 0)
        {
            warnings.Add($"Run '{run.Label}' is not used: it measured none of the kinds of request in this peak.");
        }
        else if (wanted.All(m => m.Load?.Errors > 0))
        {
            throw new InputException(
                $"Every step of run '{run.Label}' had errors, so its CPU time is not that of a request. Run tsb load again at a lower --rate."
            );
        }
    }
}

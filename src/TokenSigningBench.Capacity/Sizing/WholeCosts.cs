using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Statistics;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Capacity.Sizing;

/// <summary>
/// The requests whose whole cost was given, or measured on the server just now or in the fastest clean step of a load
/// run.
/// </summary>
internal static class WholeCosts
{
    public static Dictionary<string, Demand> Find(SizingRequest request, List<string> warnings)
    {
        foreach (var run in request.Runs.Where(run => run.Measurements.Any(m => m.Load is not null)))
            RequireUsable(run, request.Peaks, warnings);

        Dictionary<string, Demand> whole = [];
        foreach (var peak in request.Peaks)
        {
            var steps = request.Runs.SelectMany(run => run.Measurements, (run, m) => (run.Label, m.Load));
            var (label, best) = steps
                .Where(step => step.Load is { CpuMsPerRequest: > 0, Errors: 0 } && step.Load.Scenario == peak.Scenario)
                .OrderByDescending(step => (step.Load?.Overloaded == false, step.Load?.Throughput))
                .FirstOrDefault();
            Demand Of(double ms, string source, double variation = 0) =>
                new(peak.Scenario, peak.PerSecond, 0, [new(DemandPart.Whole, ms, source) { Variation = variation }]);
            if (peak.CpuMs is { } supplied)
            {
                whole[peak.Scenario] = Of(supplied, "supplied");
            }
            else if (request.Measured is { } live && live.Scenario == peak.Scenario)
            {
                whole[peak.Scenario] = Of(
                    live.CpuMs,
                    $"measured on the server, over {Format.Count(live.Logins, "login")}",
                    QueueModel.UsualVariation
                ) with
                {
                    // The model adds the cost's own variation, which a measured p95 already has.
                    WaitMs = Math.Max(
                        0,
                        live.WaitMs - (live.CpuMs * (new QueueModel([], 1).P95Stretch(QueueModel.UsualVariation) - 1))
                    ),
                    CeilingPerSecond = live.HasCpuToSpare ? live.PerSecond : null,
                };
                warnings.AddRange(live.Warnings);
            }
            else if (best is { CpuMsPerRequest: { } measured })
            {
                whole[peak.Scenario] = Of(
                    measured,
                    $"measured under load in run '{label}'",
                    QueueModel.UsualVariation
                ) with
                {
                    WaitMs =
                        steps
                            .Select(step => step.Load)
                            .OfType<LoadResult>()
                            .Where(step => step.Scenario == peak.Scenario && step.Errors == 0)
                            .Min(step => WaitMs(step, measured))
                        ?? 0,
                };
                if (best.ServerCores is null && whole[peak.Scenario].WaitMs > measured)
                {
                    warnings.Add(
                        $"Run '{label}' does not say how many cores the server had, so its queue counts as waiting. "
                            + "Give tsb load --cores."
                    );
                }
                if (best.Caution() is { } caution)
                    warnings.Add($"The cost of a {peak.Scenario} is that of run '{label}'. {caution}");
            }
        }

        if (whole.Count > 0 && (request.Setup.Inputs.Count > 0 || request.Choices != new CostChoices()))
        {
            warnings.Insert(
                0,
                $"The whole cost of {Format.List(whole.Keys)} was given or measured under load, "
                    + "so the inputs, key, hash and overhead do not change it."
            );
        }
        return whole;
    }

    // What the step's p95 has beyond the queue for its cores. An overloaded step shows only its queue.
    private static double? WaitMs(LoadResult step, double cpuMs)
    {
        var queue = new QueueModel([new(step.Throughput, cpuMs)], step.ServerCores ?? 1);
        return step.Overloaded ? null
            : step.ServerCores is null || queue.Utilisation >= 1 ? Math.Max(0, step.P95Ms - cpuMs)
            : Math.Max(
                0,
                Math.Max(
                    step.P95Ms - (cpuMs * queue.P95Stretch(QueueModel.UsualVariation)),
                    step.P50Ms - (cpuMs / (1 - queue.Utilisation))
                )
            );
    }

    private static void RequireUsable(Run run, IReadOnlyList<Peak> peaks, List<string> warnings)
    {
        var timed = run.Measurements.Where(m => m.Load is { CpuMsPerRequest: > 0 }).ToList();
        if (timed.Count == 0)
        {
            throw new InputException(
                $"Run '{run.Label}' has no CPU time of the server, so it cannot size one. Run tsb load again "
                    + "with --pid ID or --metrics URL for each node, or give the cost with --login-cpu."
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
                $"Every step of run '{run.Label}' had errors, so its CPU time is not that of a request. "
                    + "Run tsb load again at a lower --rate."
            );
        }
    }
}

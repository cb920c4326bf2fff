using TokenSigningBench.Core.Costs;
using TokenSigningBench.Core.Passwords;
using TokenSigningBench.Core.Servers;
using TokenSigningBench.Core.Text;
using TokenSigningBench.Core.Timing;

namespace TokenSigningBench.Core.Sizing;

/// <summary>The entry point of <c>tsb size</c>.</summary>
public static class Sizer
{
    private static readonly string[] Always =
    [
        "Cores are vCPUs, each as fast as the one that the costs were measured on. Where two vCPUs share a physical core, "
            + "a busy pair does less than twice the work of one: tsb bench threads shows how much.",
        "Arrivals are Poisson, and each kind of request has a constant cost (M/D/c). "
            + "The database's own cores and waits, TLS and the network are not counted.",
        "Near full load, a small error in a cost is a large one in the p95. docs/sizing.md shows how far off the predictions were in our lab.",
    ];

    public static SizingResult Size(SizingRequest request, ISampler sampler, CancellationToken cancellation)
    {
        var login = LoginModel.Infer(request.Setup, request.Server, request.Flow);
        List<string> warnings = [];
        var whole = WholeCosts(request, warnings);

        // Nothing is timed if every cost was given.
        var chosen = whole.Count < request.Peaks.Count ? new ChosenCosts(request, login, sampler, cancellation) : null;
        List<Demand> Demands(OperationCosts? costs) =>
            [
                .. request.Peaks.Select(peak =>
                    costs is null || whole.ContainsKey(peak.Scenario)
                        ? new Demand(peak.Scenario, peak.PerSecond, login.For(peak.Scenario).Signatures, [whole[peak.Scenario]])
                        : Demand.Of(peak, RequestCost.Of(login.For(peak.Scenario), costs), Overhead(peak.Scenario, request, login.Server))
                ),
            ];

        var demands = Demands(chosen?.Costs);
        var count = CoreCount.For(demands, request.Goal);
        var savings =
            from change in chosen?.Alternatives ?? []
            let after = CoreCount.For(Demands(change.Value), request.Goal)
            where after.BusyCores < count.BusyCores
            select new Saving(change.Key, after.Cores, after.BusyCores);

        var commonest = request.Setup.Hashes.OrderByDescending(pair => pair.Value).Select(pair => pair.Key).FirstOrDefault();
        var hash = request.Peaks.Any(peak => peak.Scenario == Scenarios.Login) ? chosen?.Hash ?? request.Choices.Hash ?? commonest : null;
        var bytesPerHash = hash is null ? 0 : PasswordSchemes.Get(hash.Scheme).MemoryBytes(hash);
        return new(
            count,
            request.Goal,
            bytesPerHash,
            demands,
            [.. savings],
            [.. Always, .. chosen?.Assumptions ?? [], .. warnings],
            warnings
        );
    }

    private static DemandPart Overhead(string scenario, SizingRequest request, ServerProfile server) =>
        scenario == Scenarios.Login && request.Choices.LoginOverheadMs is { } ms
            ? new(DemandPart.Overhead, ms, "supplied")
            : new(DemandPart.Overhead, server.Overheads.Ms(scenario), server.Overheads.Source);

    // The requests whose whole cost was given, or measured in the fastest clean step of a load run.
    private static Dictionary<string, DemandPart> WholeCosts(SizingRequest request, List<string> warnings)
    {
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
}

using TokenSigningBench.Audit.Costs;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Crypto.Signing;
using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Capacity.Sizing;

/// <summary>The entry point of <c>tsb size</c>.</summary>
public static class Sizer
{
    // The default overhead is another application's, on another machine.
    private const double OverheadRange = 2;

    private static readonly string[] Always =
    [
        "Cores are vCPUs, each as fast as the one that the costs were measured on. Where two vCPUs share a "
            + "physical core, a busy pair does less than twice the work of one: tsb bench threads shows how much.",
        "Arrivals are Poisson. A cost varies as its timed samples did, and is constant where there were none. "
            + "The database's own cores are not counted, nor are waits unless a server was measured.",
        "Near full load, a small error in a cost is a large one in the p95. "
            + "docs/accuracy.md shows how far off the predictions were in our lab.",
    ];

    public static SizingResult Size(SizingRequest request, ISampler sampler, CancellationToken cancellation)
    {
        var login = LoginModel.Infer(request.Setup, request.Server, request.Flow);
        var found = new SetupTimer(sampler, cancellation).Measure(request.Setup, withReload: false);
        request = request with { Goal = WithSigner(request, found.Signer) };
        List<string> warnings = [];
        var whole = WholeCosts.Find(request, warnings);

        // Nothing is timed if every cost was given.
        var chosen = whole.Count < request.Peaks.Count ? new ChosenCosts(request, login, found, sampler) : null;
        if (chosen is not null)
        {
            warnings.AddRange(
                CostWarnings.For(request, login, chosen, request.Peaks.Where(peak => !whole.ContainsKey(peak.Scenario)))
            );
        }

        Demand DemandOf(Peak peak, OperationCosts? costs)
        {
            var model = login.For(peak.Scenario);
            if (costs is null || whole.ContainsKey(peak.Scenario))
                return whole[peak.Scenario] with { Signatures = model.Signatures };

            return Demand.Of(
                peak,
                RequestCost.Of(model, costs),
                Overhead(peak.Scenario, request, login.Server, costs.Sign?.Key)
            );
        }

        List<Demand> Demands(OperationCosts? costs) => [.. request.Peaks.Select(peak => DemandOf(peak, costs))];

        var demands = Demands(chosen?.Costs);
        CoreCount Safe(List<Demand> each) => CoreCount.For(each.ConvertAll(demand => demand.Sustained()), request.Goal);
        var (count, likely) = (Safe(demands), CoreCount.For(demands, request.Goal));
        if (count.Obstacle is not null && likely.Obstacle != count.Obstacle)
            count = count with { Obstacle = $"This is at the safe end of an estimate. {count.Obstacle}" };
        var savings =
            from change in chosen?.Alternatives ?? []
            let after = Demands(change.Value)
            let busy = CoreCount.For(after, request.Goal).BusyCores
            where busy < likely.BusyCores
            select new Saving(change.Key, Safe(after).Recommended?.Cores, busy);

        var commonest = request
            .Setup.Hashes.OrderByDescending(pair => pair.Value)
            .Select(pair => pair.Key)
            .FirstOrDefault();
        var hash = request.Peaks.Any(peak => peak.Scenario == Scenarios.Login)
            ? chosen?.Hash ?? request.Choices.Hash ?? commonest
            : null;
        var bytesPerHash = hash is null ? 0 : PasswordSchemes.Get(hash.Scheme).MemoryBytes(hash);
        return new(
            count,
            request.Goal,
            bytesPerHash,
            demands,
            [.. savings],
            [.. Always, .. chosen?.Assumptions ?? [], .. warnings],
            warnings
        )
        {
            BusyCores = likely.BusyCores,
            LowEstimateCores = chosen is null ? null : likely.Recommended?.Cores,
            Measured = request.Measured,
        };
    }

    // A token that signs outside this process costs no CPU here, and has a limit of its own.
    private static Goal WithSigner(SizingRequest request, KeyCost? signer)
    {
        if (signer is not { Rates: { } rates, Sign: { } cost })
            return request.Goal;
        if (request.Goal.HasRemoteSigner || request.Choices.Key is not null)
        {
            throw new InputException(
                $"{signer.Key.Source} is timed, so leave out --key, --signer-latency and --signer-quota."
            );
        }
        if (signer.Key.Holder == KeyHolder.Store || !cost.IsElsewhere)
            return request.Goal;

        return request.Goal with
        {
            // A login that was measured has waited for it already.
            SignerLatencyMs = request.Measured is null ? cost.Ms : null,
            SignerQuota = rates.Max(rate => rate.PerSecond),
            SignerRates = rates,
        };
    }

    private static DemandPart Overhead(string scenario, SizingRequest request, ServerProfile server, KeySpec? key) =>
        scenario == Scenarios.Login && request.Choices.LoginOverheadMs is { } ms
            ? new(DemandPart.Overhead, ms, "supplied")
            : new(DemandPart.Overhead, server.Overheads.Ms(scenario, key), server.Overheads.Source)
            {
                SustainedMs = OverheadRange * server.Overheads.Ms(scenario, key),
            };
}

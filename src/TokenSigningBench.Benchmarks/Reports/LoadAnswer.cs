using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Documents;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Servers;

namespace TokenSigningBench.Benchmarks.Reports;

/// <summary>The first lines of <c>tsb load</c>: what the server held, and what to do next.</summary>
public static class LoadAnswer
{
    /// <param name="folder">Where the run is saved, as a shell takes it.</param>
    public static IReadOnlyList<Block> Build(Run run, string folder)
    {
        var steps = run
            .Measurements.Select(m => m.Load)
            .OfType<LoadResult>()
            .OrderBy(step => step.OfferedPerSecond)
            .ToList();
        var step = steps.LastOrDefault(each => each.HoldsTarget == true) ?? steps[0];
        var rate = $"{Format.Trimmed(step.OfferedPerSecond)}/s";
        var load = $"{step.Scenario} at {rate}";
        var p95 = $"a p95 of {Format.Time(step.P95Ms)}";
        if (Trouble(step, load, p95) is { } trouble)
            return [new Paragraph(trouble)];

        var held =
            $"The server held {load}, with {p95}{(step == steps[^1] ? "" : ", and no higher rate that was tried")}.";
        const string MeasureCpu =
            "To learn how many cores it needs, run this again with --metrics URL or --pid ID for each node.";
        if (step.CpuMsPerRequest is not { } cpu)
            return [new Paragraph($"{held} {MeasureCpu}")];
        return
        [
            new Paragraph(
                $"{held} Each took {Format.Time(cpu)} of its CPU. "
                    + $"For the cores that you need, put your peak in place of {rate}:"
            ),
            new Code("sh", $"tsb size {SizeOption(step.Scenario)} {rate} --from {folder}"),
        ];
    }

    private static string? Trouble(LoadResult step, string load, string p95) =>
        step switch
        {
            { GeneratorSaturated: true } => $"This machine could not make {load}, so the figures are not the server's. "
                + "Lower --rate, or use a cluster with --export.",
            { Errors: > 0 } => $"The server did not hold {load}: {Format.Count(step.Errors, "request")} failed. "
                + "Look up the first error, below, in its log, or lower --rate.",
            { Overloaded: true } or { Dropped: > 0 } =>
                $"The server did not hold {load}: it finished {Format.Number(step.Throughput)} "
                    + "a second. Find what it holds with --find-max, or raise --vus if its cores were not busy.",
            { HoldsTarget: false, TargetP95Ms: { } target } =>
                $"The server did not hold {load}: {p95} is over {Format.Time(target)}. "
                    + "Lower --rate, or see where one request's time goes with tsb diagnose URL.",
            _ => null,
        };

    private static string SizeOption(string scenario) =>
        scenario switch
        {
            Scenarios.Login => "--logins",
            Scenarios.Refresh => "--refreshes",
            Scenarios.Introspect => "--introspections",
            _ => $"--{scenario}",
        };
}

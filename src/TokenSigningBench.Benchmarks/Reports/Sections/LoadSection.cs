using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Documents;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Benchmarks.Reports.Sections;

internal static class LoadSection
{
    public static Section Build(IReadOnlyList<Measurement> measurements)
    {
        var steps = measurements
            .Select(m => m.Load)
            .OfType<LoadResult>()
            .OrderBy(step => step.OfferedPerSecond)
            .ToList();
        Column<LoadResult> Number(string header, Func<LoadResult, double?> value) =>
            new(header, step => value(step) is { } number ? Format.Number(number) : "", IsNumeric: true);
        var table = Table.Of(
            steps,
            Number("Offered/s", step => step.OfferedPerSecond),
            Number("Done/s", step => step.Throughput),
            Number("p50 ms", step => step.P50Ms),
            Number("p95 ms", step => step.P95Ms),
            Number("p99 ms", step => step.P99Ms),
            new("Errors", step => Format.Whole(step.Errors), IsNumeric: true),
            new("Dropped", step => Format.Whole(step.Dropped), IsNumeric: true),
            Number("CPU ms each", step => step.CpuMsPerRequest),
            Number("Per core/s", step => step.PerSecondPerCore)
        );
        return steps.Count == 0
            ? new([], [])
            : new(
                [new Heading($"Under load: {steps[0].Scenario}"), table, .. Charts.Latency(steps)],
                [.. Conclude(steps)]
            );
    }

    private static IEnumerable<string> Conclude(List<LoadResult> steps)
    {
        static string At(LoadResult step) => $"{Format.Trimmed(step.OfferedPerSecond)}/s";
        var best = steps.LastOrDefault(step => step.HoldsTarget == true);
        if (steps[0].TargetP95Ms is { } target)
        {
            yield return best is null
                ? $"No rate that was tried holds a p95 of {Format.Time(target)} without errors."
                : $"The highest rate that held a p95 of {Format.Time(target)} is "
                    + $"{At(best)}{(best == steps[^1] ? ", and no higher one was measured" : "")}.";
        }

        var shown = best ?? steps[0];
        yield return shown switch
        {
            { CpuMsPerRequest: { } cpu } =>
                $"At {At(shown)} each {shown.Scenario} took {Format.Time(cpu)} of the server's CPU: "
                    + $"{Format.Number(1000 / cpu)} a second for each core, as the system counts cores.",
            { Throughput: 0 } =>
                $"No request finished within the measured {Format.Time(1000 * shown.Seconds)}, so none has a CPU time. "
                    + "Lengthen --warm-up and --duration, or lower --rate.",
            _ => "The server's CPU was not measured. Give --metrics or --pid for each node.",
        };
        if (shown.CpuMsPerRequest is not null && shown.Caution() is { } caution)
            yield return caution;
        if (steps.Find(step => step.Overloaded) is { } overloaded)
        {
            yield return $"At {At(overloaded)} the server was overloaded: "
                + $"it finished {Format.Number(overloaded.Throughput)} a second, "
                + $"and {Format.Count(overloaded.Dropped, "start was", "starts were")} dropped. "
                + "If its cores were not busy, raise --vus.";
        }

        if (steps.Find(step => step.GeneratorSaturated) is { } saturated)
        {
            yield return $"At {At(saturated)} the load generator was saturated "
                + $"({Format.Percent(saturated.GeneratorLoad)} of its cores), "
                + "so that is its limit and not the server's. See --export.";
        }
        if (steps.Find(step => step.Errors > 0) is { } failing)
        {
            yield return $"At {At(failing)} there {(failing.Errors == 1 ? "was" : "were")} "
                + $"{Format.Count(failing.Errors, "error")}, which have no part in the times. "
                + $"The first was {failing.FirstError}.";
        }
    }
}

using TokenSigningBench.Core.Sizing;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Reports;

/// <summary>A change, and the cores that the peak would need after it.</summary>
public sealed record Saving(string Change, int? Cores, double BusyCores);

/// <summary>The answer, then the arithmetic behind it.</summary>
public static class SizeReport
{
    public static Document Build(
        CoreCount size,
        IReadOnlyList<Demand> demands,
        Goal goal,
        IReadOnlyList<Saving> savings,
        IReadOnlyList<string> assumptions
    ) =>
        new(
            size.Cores is { } cores
                ? $"{Format.Count(cores, "vCPU")}{(goal.Nodes > 1 ? $": {goal.Nodes} nodes of {size.CoresPerNode}" : "")}"
                    + (size.SharedCores > cores ? $", or {Format.Count(size.SharedCores.Value, "vCPU")} if requests are interleaved" : "")
                : "No number of cores would do",
            [
                size.Obstacle is { } obstacle ? new Paragraph(obstacle) : new Bullets([.. Answer(size, goal.Leading(demands), goal)]),
                new Heading("What a request costs"),
                Table.Of(
                    demands.SelectMany(demand => demand.Parts, (demand, part) => (demand.Kind, Part: part)),
                    new("Request", row => row.Kind),
                    new("Part", row => row.Part.Name),
                    new("CPU", row => Format.Time(row.Part.Ms), IsNumeric: true),
                    new("Source", row => row.Part.Source)
                ),
                new Heading("The arithmetic"),
                Table.Of(
                    demands,
                    new("Request", demand => demand.Kind),
                    new("Rate", demand => $"{Format.Trimmed(demand.PerSecond)}/s", IsNumeric: true),
                    new(
                        $"+ {Format.Percent(goal.Headroom)} headroom",
                        demand => $"{Format.Trimmed(demand.PerSecond * (1 + goal.Headroom))}/s",
                        IsNumeric: true
                    ),
                    new("× CPU each", demand => Format.Time(demand.CpuMs), IsNumeric: true),
                    new(
                        "= Busy cores",
                        demand => Format.Number(demand.PerSecond * (1 + goal.Headroom) * demand.CpuMs / 1000),
                        IsNumeric: true
                    )
                ),
                .. savings.Count == 0
                    ? Array.Empty<Block>()
                    :
                    [
                        new Heading("What would save cores"),
                        Table.Of(
                            savings,
                            new("Change", saving => saving.Change),
                            new("Busy cores", saving => Format.Number(saving.BusyCores), IsNumeric: true),
                            new("vCPUs", saving => saving.Cores is { } needed ? Format.Whole(needed) : "none would do", IsNumeric: true)
                        ),
                    ],
                new Heading("Assumptions"),
                new Bullets(assumptions),
            ]
        );

    private static IEnumerable<string> Answer(CoreCount size, Demand leading, Goal goal)
    {
        yield return $"The work keeps {Format.Number(size.BusyCores)} cores busy: "
            + $"{Format.Percent(size.Utilisation!.Value)} utilisation{(goal.Nodes > 1 ? " with one node lost" : "")}.";
        yield return $"The expected p95 of a {leading.Kind} is {Format.Time(size.P95Ms!.Value)} if requests take turns, "
            + $"of which {Format.Time(goal.OwnMs(leading))} is its own cost. The target is {Format.Time(goal.P95Ms)}.";
        if (size.SharedP95Ms is { } sharedMs && sharedMs > size.P95Ms)
        {
            yield return $"If the server interleaves them, as it does unless it limits how many are under way, expect {Format.Time(sharedMs)}"
                + (
                    size.SharedCores > size.Cores ? $". Holding the target then takes {Format.Count(size.SharedCores.Value, "vCPU")}." : "."
                );
        }

        yield return $"The queue runs away at {Format.Number(size.RunawayPerSecond!.Value)} {leading.Kind} requests a second, "
            + "with the others in proportion.";
        if (size.Utilisation > 0.8)
            yield return $"That leaves little margin{(goal.Headroom > 0 ? " beyond the headroom" : ": a small error in any cost overloads it. Add --headroom 50%")}.";
        if (size.HashMemoryBytes is { } bytes)
        {
            yield return $"Hashing holds {Format.Bytes(bytes)} on each node, if it runs one check for each core. "
                + $"Without such a limit, every queued login holds {Format.Bytes(goal.HashMemoryBytes)}.";
        }
    }
}

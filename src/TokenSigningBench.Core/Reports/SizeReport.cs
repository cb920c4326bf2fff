using TokenSigningBench.Core.Sizing;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Reports;

/// <summary>The answer, then the arithmetic behind it.</summary>
public static class SizeReport
{
    public static Document Build(SizingResult result)
    {
        var growth = 1 + result.Goal.Headroom;
        List<Block> blocks =
        [
            result.Count.Fit is { } fit ? new Bullets([.. Answer(fit, result)]) : new Paragraph($"{result.Obstacle}"),
            new Heading("What a request costs"),
            Table.Of(
                result.Requests.SelectMany(demand => demand.Parts, (demand, part) => (demand.Kind, Part: part)),
                new("Request", row => row.Kind),
                new("Part", row => row.Part.Name),
                new("CPU", row => Format.Time(row.Part.Ms), IsNumeric: true),
                new("Source", row => row.Part.Source)
            ),
            new Heading("The arithmetic"),
            Table.Of(
                result.Requests,
                new("Request", demand => demand.Kind),
                new("Rate", demand => $"{Format.Trimmed(demand.PerSecond)}/s", IsNumeric: true),
                new(
                    $"+ {Format.Percent(result.Goal.Headroom)} headroom",
                    row => $"{Format.Trimmed(row.PerSecond * growth)}/s",
                    IsNumeric: true
                ),
                new("× CPU each", demand => Format.Time(demand.CpuMs), IsNumeric: true),
                new("= Busy cores", demand => Format.Number(demand.PerSecond * growth * demand.CpuMs / 1000), IsNumeric: true)
            ),
        ];
        if (result.Savings.Count > 0)
        {
            blocks.AddRange(
                new Heading("What would save cores"),
                Table.Of(
                    result.Savings,
                    new("Change", saving => saving.Change),
                    new("Busy cores", saving => Format.Number(saving.BusyCores), IsNumeric: true),
                    new("vCPUs", saving => saving.Cores is { } needed ? Format.Whole(needed) : "none would do", IsNumeric: true)
                )
            );
        }

        return new(Title(result), [.. blocks, new Heading("Assumptions"), new Bullets(result.Assumptions)]);
    }

    private static string Title(SizingResult result)
    {
        if (result.Count.Fit is not { } fit)
            return "No number of cores would do";

        var nodes = result.Nodes > 1 ? $": {result.Nodes} nodes of {fit.CoresPerNode}" : "";
        var interleaved = fit.SharedCores > fit.Cores ? $", or {Format.Count(fit.SharedCores, "vCPU")} if requests are interleaved" : "";
        return Format.Count(fit.Cores, "vCPU") + nodes + interleaved;
    }

    private static IEnumerable<string> Answer(CoreFit fit, SizingResult result)
    {
        var goal = result.Goal;
        var leading = goal.Leading(result.Requests);
        yield return $"The work keeps {Format.Number(result.BusyCores)} cores busy: "
            + $"{Format.Percent(fit.Utilisation)} utilisation{(goal.Nodes > 1 ? " with one node lost" : "")}.";
        yield return $"The expected p95 of a {leading.Kind} is {Format.Time(fit.P95Ms)} if requests take turns, "
            + $"of which {Format.Time(goal.OwnMs(leading))} is its own cost. The target is {Format.Time(goal.P95Ms)}.";
        if (fit.SharedP95Ms > fit.P95Ms)
        {
            yield return $"If the server interleaves them, as it does unless it limits how many are under way, expect {Format.Time(fit.SharedP95Ms)}."
                + (fit.SharedCores > fit.Cores ? $" Holding the target then takes {Format.Count(fit.SharedCores, "vCPU")}." : "");
        }

        yield return $"The queue runs away at {Format.Number(fit.RunawayPerSecond)} {leading.Kind} requests a second, with the others in proportion.";
        if (fit.Utilisation > 0.8)
            yield return $"That leaves little margin{(goal.Headroom > 0 ? " beyond the headroom" : ": a small error in any cost overloads it. Add --headroom 50%")}.";
        if (result.HashMemoryBytes is { } bytes)
        {
            yield return $"Hashing holds {Format.Bytes(bytes)} on each node, if it runs one check for each core. "
                + $"Without such a limit, every queued login holds {Format.Bytes(result.BytesPerHash)}.";
        }
    }
}

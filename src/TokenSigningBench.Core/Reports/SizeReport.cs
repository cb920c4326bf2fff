using TokenSigningBench.Core.Sizing;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Reports;

/// <summary>The answer, then the arithmetic behind it.</summary>
public static class SizeReport
{
    public static Document Build(SizingResult result)
    {
        var growth = 1 + result.Goal.Headroom;
        Block[] answer = result.Count is { Fit: { } fit, Recommended: { } advice }
            ? [new Paragraph(Advise(advice, result)), new Bullets([.. Explain(advice, fit, result)])]
            : [new Paragraph($"{result.Obstacle}")];
        Block[] costs =
        [
            new Heading("What a request costs"),
            Table.Of(
                result.Requests.SelectMany(demand => demand.Parts, (demand, part) => (demand.Kind, Part: part)),
                new("Request", row => row.Kind),
                new("Part", row => row.Part.Name),
                new("CPU", row => Format.Time(row.Part.Ms), IsNumeric: true),
                new("Source", row => row.Part.Source)
            ),
        ];
        return new(
            Title(result),
            [
                .. Answer.Lead([answer, Savings(result), costs]),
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
                new Heading("Assumptions"),
                new Bullets(result.Assumptions),
            ]
        );
    }

    private static string Advise(Recommendation advice, SizingResult result)
    {
        var cores =
            result.Nodes > 1
                ? $"each of the {result.Nodes} nodes {Format.Count(advice.CoresPerNode, "vCPU")}"
                : $"the server {Format.Count(advice.Cores, "vCPU")}";
        return $"Do this: give {cores}, and check it with tsb load before the peak. This is a model, which leaves out the database and TLS.";
    }

    private static Block[] Savings(SizingResult result) =>
        result.Savings.Count == 0
            ? []
            :
            [
                new Heading("What would save cores"),
                Table.Of(
                    result.Savings,
                    new("Change", saving => saving.Change),
                    new("Busy cores", saving => Format.Number(saving.BusyCores), IsNumeric: true),
                    new("vCPUs", saving => saving.RecommendedCores is { } needed ? Format.Whole(needed) : "none would do", IsNumeric: true)
                ),
            ];

    private static string Title(SizingResult result)
    {
        if (result.Count.Recommended is not { } advice)
            return "No number of cores would do";

        var nodes = result.Nodes > 1 ? $": {result.Nodes} nodes of {advice.CoresPerNode}" : "";
        return Format.Count(advice.Cores, "vCPU") + nodes;
    }

    private static IEnumerable<string> Explain(Recommendation advice, CoreFit fit, SizingResult result)
    {
        var goal = result.Goal;
        var leading = goal.Leading(result.Requests).Sustained();
        var sustained = advice.Utilisation * advice.CoresPerNode * Math.Max(1, goal.Nodes - 1);
        var slowed =
            sustained > 1.02 * result.BusyCores ? $", or {Format.Number(sustained)} with the slow moments that the timings saw" : "";
        yield return $"The work keeps {Format.Number(result.BusyCores)} cores busy{slowed}: "
            + $"{Format.Percent(advice.Utilisation)} utilisation{(goal.Nodes > 1 ? " with one node lost" : "")}. "
            + $"--utilisation allows {Format.Percent(goal.Utilisation)}.";
        var varies = leading.Variation >= 0.005 ? $", which varies by {Format.Percent(leading.Variation)}" : "";
        yield return $"The expected p95 of a {leading.Kind} is {Format.Time(advice.P95Ms)}, "
            + $"of which {Format.Time(goal.OwnMs(leading))} is its own cost{varies}. The target is {Format.Time(goal.P95Ms)}.";
        yield return $"The queue runs away at {Format.Number(advice.RunawayPerSecond)} {leading.Kind} requests a second, with the others in proportion.";
        if (advice.Utilisation > 0.8)
            yield return "That leaves little margin: a small error in any cost overloads it.";
        if (fit.Cores < advice.Cores)
        {
            yield return $"The bare minimum is {Format.Count(fit.Cores, "vCPU")}, {Format.Percent(fit.Utilisation)} busy. "
                + "It assumes a constant cost, and a server that admits one request for each core.";
        }

        if (result.BytesPerHash > 0)
        {
            yield return $"Hashing holds {Format.Bytes(result.BytesPerHash * advice.CoresPerNode)} on each node, if it runs one check for each core. "
                + $"Without such a limit, every queued login holds {Format.Bytes(result.BytesPerHash)}.";
        }
    }
}

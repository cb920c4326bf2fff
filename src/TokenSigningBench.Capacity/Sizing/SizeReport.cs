using TokenSigningBench.Common.Documents;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Signing;
using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Capacity.Sizing;

/// <summary>The answer, then the arithmetic behind it.</summary>
public static class SizeReport
{
    public static Document Build(SizingResult result)
    {
        var growth = 1 + result.Goal.Headroom;
        Block[] answer = result.Count.Recommended is { } advice
            ? [new Paragraph(Advise(advice, result)), new Bullets([.. Explain(advice, result)])]
            : [new Paragraph($"{result.Obstacle}")];
        if (result.SignerRates is { } rates)
        {
            answer =
            [
                .. answer,
                new Paragraph($"The signer was measured {WorkElsewhere.InWords}. {SignerReport.Describe(rates)}"),
            ];
        }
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
                    new(
                        "= Busy cores",
                        demand => Format.Number(demand.PerSecond * growth * demand.CpuMs / 1000),
                        IsNumeric: true
                    )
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
        var range =
            result.LowEstimateCores < advice.Cores
                ? $"from {result.LowEstimateCores} to {Format.Count(advice.Cores, "vCPU")}, "
                    + "of which that is the safe end"
                : "made on this machine";
        var toMeasure = result.Measured is { } live
            ? $"Only the {live.Scenario} requests were measured. For the others, run tsb load and give --from."
            : "To measure it, give the server's URL, --user and --pid.";
        return result.LowEstimateCores is null
            ? $"Do this: give {cores}. The database needs cores of its own."
            : $"Do this: give {cores}. This is an estimate {range}. {toMeasure}";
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
                    new(
                        "vCPUs",
                        saving => saving.RecommendedCores is { } needed ? Format.Whole(needed) : "none would do",
                        IsNumeric: true
                    )
                ),
                .. result.Savings.Any(saving => saving.Change.StartsWith(Saving.OfKey, StringComparison.Ordinal))
                    ? [new Paragraph(RecommendedKey.Why)]
                    : Array.Empty<Block>(),
            ];

    private static string Title(SizingResult result)
    {
        if (result.Count.Recommended is not { } advice)
            return "No number of cores would do";

        var nodes = result.Nodes > 1 ? $": {result.Nodes} nodes of {advice.CoresPerNode}" : "";
        return Format.Count(advice.Cores, "vCPU") + nodes;
    }

    private static IEnumerable<string> Explain(Recommendation advice, SizingResult result)
    {
        var goal = result.Goal;
        var leading = goal.Leading(result.Requests).Sustained();
        var sustained = advice.Utilisation * advice.CoresPerNode * Math.Max(1, goal.Nodes - 1);
        var slowed = sustained > 1.02 * result.BusyCores ? $", or {Format.Number(sustained)} at the safe end" : "";
        yield return $"The work keeps {Format.Number(result.BusyCores)} cores busy{slowed}: "
            + $"{Format.Percent(advice.Utilisation)} utilisation{(goal.Nodes > 1 ? " with one node lost" : "")}. "
            + $"--utilisation allows {Format.Percent(goal.Utilisation)}.";
        var varies = leading.Variation >= 0.005 ? $", which varies by {Format.Percent(leading.Variation)}" : "";
        var waits = leading.WaitMs >= 1 ? $" and includes {Format.Time(leading.WaitMs)} of waiting" : "";
        yield return $"The expected p95 of a {leading.Kind} is {Format.Time(advice.P95Ms)}, "
            + $"of which {Format.Time(goal.OwnMs(leading))} is its own cost{varies}{waits}. "
            + $"The target is {Format.Time(goal.P95Ms)}.";
        yield return $"The queue runs away at {Format.Number(advice.RunawayPerSecond)} "
            + $"{leading.Kind} requests a second, with the others in proportion.";
        if (advice.Utilisation > 0.8)
            yield return "That leaves little margin: a small error in any cost overloads it.";
        if (result.Measured is { } live)
        {
            yield return $"The server {(live.HasLevelledOff ? "levelled off at" : "reached")} "
                + $"{Format.Number(live.PerSecond)} logins a second, with {Format.Number(live.BusyCores)} cores busy."
                + (live.HasCpuToSpare ? " It had CPU to spare, so beyond that rate something else is the limit." : "");
        }

        if (result.BytesPerHash > 0)
        {
            yield return $"Hashing holds {Format.Bytes(result.BytesPerHash * advice.CoresPerNode)} on each node, "
                + "if it runs one check for each core. "
                + $"Without such a limit, every queued login holds {Format.Bytes(result.BytesPerHash)}.";
        }
    }
}

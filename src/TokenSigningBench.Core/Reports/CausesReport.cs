using TokenSigningBench.Core.Diagnosis.Causes;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Reports;

/// <summary>The answer from inside a server: the cause, what to do, what is fine, and the waterfall.</summary>
public static class CausesReport
{
    // A thinner part would be a row of noise.
    private const double LeastShown = 0.01;

    public static IEnumerable<Block> Build(Attribution inside)
    {
        if (inside.Causes.Count == 0)
            yield return new Paragraph($"Your login takes {Format.Time(inside.LoginMs)}, and no part of it stands out.");
        foreach (var block in inside.Causes.SelectMany((cause, index) => Describe(cause, isFirst: index == 0)))
            yield return block;

        var isSeen = inside.RuledOut.ToLookup(part => part.Ms >= 0.5);
        var absent = isSeen[false].Any() ? $" Next to nothing: {Format.List(isSeen[false].Select(part => part.Name))}." : "";
        if (isSeen[true].Any())
        {
            yield return new Paragraph(
                $"Measured and fine: {string.Join(", ", isSeen[true].Select(part => $"{part.Name} {Format.Time(part.Ms)}"))}.{absent}"
            );
        }

        var isShown = inside.Waterfall.ToLookup(stage => stage.Ms >= LeastShown * inside.LoginMs);
        List<Stage> stages = [.. isShown[true], new("", "smaller parts", isShown[false].Sum(stage => stage.Ms))];
        yield return new Heading($"One login by cause: the mean of {Format.Count(inside.Logins, "login")} in {inside.Source}");
        yield return Table.Of(
            stages.Index(),
            new("Request", row => row.Item.Endpoint),
            new("Part", row => row.Item.Part),
            new("Time", row => Format.Time(row.Item.Ms), IsNumeric: true),
            new(
                "Waterfall",
                row => Figures.Bar(stages.Take(row.Index).Sum(stage => stage.Ms), row.Item.Ms, inside.LoginMs, width: 24),
                IsDrawn: true
            )
        );
        if (inside.Notes.Count > 0)
            yield return new Bullets(inside.Notes);
    }

    public static IEnumerable<Block> Describe(Cause cause, bool isFirst)
    {
        var loginMs = Format.Time(cause.Ms / cause.Share);
        var opening = (cause.Concurrency, isFirst) switch
        {
            ({ } count, _) => $"With {count} at once, a login takes {loginMs}. {Format.Time(cause.Ms)} of that is",
            (_, true) => $"Your login takes {loginMs}. {Format.Time(cause.Ms)} of that is",
            _ => $"Of a login's {loginMs}, {Format.Time(cause.Ms)} is",
        };
        var endpoint = cause.Endpoint is null ? "" : $" in {cause.Endpoint}";
        yield return new Paragraph($"{opening} {cause.What}{endpoint}{(cause.Where is null ? "." : ":")}");
        if (cause.Where is not null)
            yield return new Code("", $"  {cause.Where}");
        yield return new Paragraph($"Do this: {cause.Fix} At best, the login then takes {Format.Time(cause.ExpectedMs)}.");
    }
}

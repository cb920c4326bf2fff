using TokenSigningBench.Core.Diagnosis.Causes;
using TokenSigningBench.Core.Text;
using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Reports;

/// <summary>The answer from a trace: the cause, what to do, what is fine, and the figures behind it.</summary>
public static class CausesReport
{
    // A thinner part would be a row of noise.
    private const double LeastShown = 0.01;

    /// <summary>The causes and their fixes, or that there is none.</summary>
    public static IEnumerable<IEnumerable<Block>> Causes(Attribution found) =>
        found.Causes.Count == 0
            ?
            [
                [new Paragraph(NoCause(found))],
            ]
            : found.Causes.Select((cause, index) => Describe(cause, isFirst: index == 0));

    /// <summary>What is fine, and what limits the evidence.</summary>
    public static IEnumerable<IEnumerable<Block>> Limits(Attribution found) =>
        [Fine(found.RuledOut), found.Notes.Count > 0 ? [new Bullets(found.Notes)] : []];

    /// <summary>The figures behind the causes, the most telling first.</summary>
    public static IEnumerable<IEnumerable<Block>> Tables(Attribution found) =>
        [
            found.Hours is { } hours ? ByHour(hours) : [],
            found.Gaps is { } gaps ? Longest(gaps) : [],
            found.Logins > 0 ? Waterfall(found) : [],
        ];

    private static IEnumerable<Block> Describe(Cause cause, bool isFirst)
    {
        yield return new Paragraph($"{cause.Headline ?? AsPartOfLogin(cause, isFirst)}{(cause.Where is null ? "." : ":")}");
        if (cause.Where is not null)
            yield return new Code("", $"  {cause.Where}");

        // Until the cause is known, so is the gain.
        var isKnown = cause.Basis != Basis.Suspected && cause.Id != "unexplained" && cause.Headline is null;
        var gain = isKnown && cause.ExpectedMs is { } ms ? $" At best, the login then takes {Format.Time(ms)}." : "";
        yield return new Paragraph($"Do this: {cause.Fix}{gain}");
    }

    private static string NoCause(Attribution found)
    {
        if (found.Logins == 0)
            return $"There is no login with its time in {found.Source}, so it cannot tell why one is slow. {found.NextStep}";

        var answer = $"Your login takes {Format.Time(found.LoginMs)}, and no part of it stands out.";
        return found.NextStep is null
            ? answer
            : $"{answer} This evidence cannot tell all that a request does, so a smaller fault is not ruled out. {found.NextStep}";
    }

    private static string AsPartOfLogin(Cause cause, bool isFirst)
    {
        var loginMs = Format.Time(cause.Ms / (cause.Share ?? 1));
        var ms = cause.Basis == Basis.Estimated ? $"An estimated {Format.Time(cause.Ms)}" : Format.Time(cause.Ms);
        var opening = (cause.Concurrency, isFirst) switch
        {
            ({ } count, _) => $"With {count} at once, a login takes {loginMs}. {ms} of that is",
            (_, true) => $"Your login takes {loginMs}. {ms} of that is",
            _ => $"{ms} of a login's {loginMs} is",
        };
        var hedge = cause is { Basis: Basis.Suspected, Rivals: [] } ? " probably" : "";
        return $"{opening}{hedge} {cause.What}{(cause.Endpoint is null ? "" : $" in {cause.Endpoint}")}";
    }

    private static Block[] Fine(IReadOnlyList<RuledOut> parts)
    {
        var isSeen = parts.ToLookup(part => part.Ms >= 0.5);
        var absent = isSeen[false].Any() ? $" Next to nothing: {Format.List(isSeen[false].Select(part => part.Name))}." : "";
        var seen = string.Join(", ", isSeen[true].Select(part => $"{part.Name} {Format.Time(part.Ms)}"));
        return isSeen[true].Any() ? [new Paragraph($"Measured and fine: {seen}.{absent}")] : [];
    }

    private static Block[] Waterfall(Attribution found)
    {
        var isShown = found.Waterfall.ToLookup(stage => stage.Ms >= LeastShown * found.LoginMs);
        List<Stage> stages = [.. isShown[true]];
        if (isShown[false].Any())
            stages.Add(new("", "smaller parts", isShown[false].Sum(stage => stage.Ms)));
        return
        [
            new Heading($"One login by cause: the mean of {Format.Count(found.Logins, "login")} in {found.Source}"),
            Table.Of(
                stages.Index(),
                new("Request", row => row.Item.Endpoint),
                new("Part", row => row.Item.Part),
                new("Time", row => Format.Time(row.Item.Ms), IsNumeric: true),
                new(
                    "Waterfall",
                    row => Figures.Bar(stages.Take(row.Index).Sum(stage => stage.Ms), row.Item.Ms, found.LoginMs, width: 24),
                    IsDrawn: true
                )
            ),
        ];
    }

    private static Block[] ByHour(IReadOnlyList<HourOfDay> hours) =>
        [
            new Heading("By hour of the day, on the evidence's own clock"),
            Table.Of(
                hours,
                new("Hour", hour => $"{hour.Hour:00}:00"),
                new("Logins", hour => Format.Whole(hour.Logins), IsNumeric: true),
                new("Median", hour => Format.Time(hour.LoginMs), IsNumeric: true),
                new("p95", hour => Format.Time(hour.P95Ms), IsNumeric: true),
                new("Starts", hour => hour.Starts > 0 ? Format.Whole(hour.Starts) : null, IsNumeric: true) { IsOptional = true },
                new("Median, drawn", hour => Figures.Bar(0, hour.LoginMs, hours.Max(each => each.LoginMs), width: 24), IsDrawn: true)
            ),
        ];

    private static Block[] Longest(IReadOnlyList<Gap> gaps) =>
        [
            new Heading(
                gaps.All(gap => gap.IsInRequest)
                    ? "The longest gaps within one request"
                    : "The longest gaps, in which the server may have been idle"
            ),
            Table.Of(
                gaps,
                new("Gap", gap => Format.Time(gap.Ms), IsNumeric: true),
                new("After", gap => $"line {gap.FromLine} {gap.FromCategory}".TrimEnd()),
                new("Before", gap => $"line {gap.ToLine} {gap.ToCategory}".TrimEnd())
            ),
        ];
}

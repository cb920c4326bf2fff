using TokenSigningBench.Common.Documents;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Diagnostics.Judging;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Reports;

/// <summary>The answer from a trace: the cause, what to do, what is fine, and the figures behind it.</summary>
internal static class CausesReport
{
    // A thinner part would be a row of noise.
    private const double LeastShown = 0.01;

    /// <summary>The causes and their fixes, or that there is none.</summary>
    public static IEnumerable<IEnumerable<Block>> Causes(LoginDiagnosis found) =>
        found.Causes.Count == 0
            ?
            [
                [new Paragraph(found.Summary)],
            ]
            : found.Causes.Select(cause => Describe(cause, cause == found.Causes[0] ? found.Doubts : []));

    /// <summary>How the logins ended, what is fine, and what limits the evidence.</summary>
    public static IEnumerable<IEnumerable<Block>> Limits(LoginDiagnosis found, IReadOnlyList<string> notes) =>
        [Outcomes(found.Logins), Routes(found), Fine(found.RuledOut), notes.Count > 0 ? [new Bullets(notes)] : []];

    /// <summary>The figures behind the causes, the most telling first.</summary>
    public static IEnumerable<IEnumerable<Block>> Tables(LoginDiagnosis found) =>
        [
            found.Inside.Hours is { } hours ? ByHour(hours) : [],
            found.Inside.Gaps is { } gaps ? Longest(gaps) : [],
            found is { Inside.Logins: > 0, Logins.Succeeded: > 0 } ? Waterfall(found.Inside) : [],
            .. found.Coverage.Where(each => each.Steps?.Count > 0).Select(BySteps),
        ];

    private static Block[] BySteps(Coverage evidence) =>
        [
            new Heading($"The steps in {evidence.Source}"),
            Table.Of(
                evidence.Steps!,
                new("Step", step => Json.Name(step.Kind)),
                new("Request", step => step.Endpoint),
                new("Count", step => Format.Whole(step.Requests), IsNumeric: true),
                new("Passed", step => Format.Whole(step.Passed), IsNumeric: true),
                new("Median", step => step.MedianMs is { } ms ? Format.Time(ms) : null, IsNumeric: true)
            ),
        ];

    private static IEnumerable<Block> Describe(Cause cause, IEnumerable<string> doubts)
    {
        var hasPlace = cause.Where is not null && !cause.IsOnlyAtLine;
        yield return new Paragraph(string.Join(' ', doubts.Append(hasPlace ? $"{cause.Message}:" : cause.InOneLine())));
        if (hasPlace)
            yield return new Code("", $"  {cause.Where}");

        var gain = cause is { Basis: not Basis.Suspected, ExpectedMs: { } ms }
            ? $" At best, such a login then takes {Format.Time(ms)}."
            : "";
        yield return new Paragraph($"Do this: {cause.Fix}{gain}");
    }

    private static Block[] Outcomes(LoginStatistics logins)
    {
        (long Count, string Word)[] outcomes =
        [
            (logins.Succeeded, "succeeded"),
            (logins.Refused, "refused"),
            (logins.Failed, "failed"),
            (logins.Abandoned, "given up"),
            (logins.Running, "still running"),
        ];
        var counts = Format.List(
            outcomes.Where(each => each.Count > 0).Select(each => $"{Format.Whole(each.Count)} {each.Word}")
        );
        var times =
            $" The median is {Format.Time(logins.P50Ms)}, "
            + $"the p95 {Format.Time(logins.P95Ms)} and the slowest {Format.Time(logins.MaxMs)}.";
        return logins.Count == 0
            ? []
            : [new Paragraph($"Logins: {counts}.{(logins is { Succeeded: > 0, MaxMs: > 0 } ? times : "")}")];
    }

    private static Block[] Routes(LoginDiagnosis found) =>
        found.Coverage.SelectMany(each => each.OtherRoutes ?? []).ToList() is [_, ..] routes
            ?
            [
                new Paragraph(
                    "These routes are posted to, and were not counted. "
                        + "If one is your login, give its whole path with --login-path."
                ),
                Table.Of(
                    routes,
                    new("Route", route => route.Endpoint),
                    new("Requests", route => Format.Whole(route.Requests), IsNumeric: true),
                    new("Failed", route => Format.Whole(route.Faults), IsNumeric: true),
                    new("Mean", route => Format.Time(route.MeanMs), IsNumeric: true),
                    new("Slowest", route => Format.Time(route.MaxMs), IsNumeric: true)
                ),
            ]
            : [];

    private static Block[] Fine(IReadOnlyList<RuledOut> parts)
    {
        var isSeen = parts.ToLookup(part => part.Ms >= 0.5);
        var absent = isSeen[false].Any()
            ? $" Next to nothing: {Format.List(isSeen[false].Select(part => $"{part.Name}"))}."
            : "";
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
            new Heading($"A usual login by cause: the mean of {Format.Count(found.Logins, "login")} in {found.Source}"),
            Table.Of(
                stages.Index(),
                new("Request", row => row.Item.Endpoint),
                new("Part", row => row.Item.Part),
                new("Time", row => Format.Time(row.Item.Ms), IsNumeric: true),
                new(
                    "Waterfall",
                    row => Bar(stages.Take(row.Index).Sum(stage => stage.Ms), row.Item.Ms, found.LoginMs, width: 24),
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
                new("Starts", hour => hour.Starts > 0 ? Format.Whole(hour.Starts) : null, IsNumeric: true)
                {
                    IsOptional = true,
                },
                new(
                    "Median, drawn",
                    hour => Bar(0, hour.LoginMs, hours.Max(each => each.LoginMs), width: 24),
                    IsDrawn: true
                )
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

    // One row of a waterfall, as text, so that it survives in a terminal and in a ticket.
    private static string Bar(double startMs, double ms, double totalMs, int width)
    {
        var start = Math.Min(width - 1, (int)(startMs / totalMs * width));
        return new string('·', start)
            + new string('█', Math.Clamp((int)Math.Round(ms / totalMs * width), 1, width - start));
    }
}

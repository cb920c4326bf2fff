using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Documents;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Benchmarks.Reports;

/// <summary>Runs side by side: of machines, or of before and after.</summary>
public static class ComparisonReport
{
    // As many as fit 100 columns beside the ids and the baseline.
    private const int RunsPerTable = 2;

    public static Document Build(Comparison comparison)
    {
        var (baseline, others) = (comparison.Runs[0], comparison.Runs.Skip(1).ToList());
        var changes = comparison.Changes.ToLookup(change => change.Run);
        var byCase = comparison.Changes.ToDictionary(change => (change.Run, change.BaselineId ?? change.Id));
        string? Cell(Run run, Measurement m) =>
            byCase.GetValueOrDefault((run.Label, m.Id)) is { } change
                ? Figures.Times(new Ratio(change.Ratio, change.Error))
                : null;
        Block[] SideBySide(Run[] runs) =>
            baseline.Measurements.Where(m => runs.Any(run => Cell(run, m) is not null)).ToList() is not [_, ..] shared
                ? []
                :
                [
                    new Heading($"Time as a multiple of {baseline.Label}'s"),
                    Table.Of(
                        shared,
                        [
                            new("Case", m => m.Id),
                            new($"{baseline.Label}, ms", Sections.Columns.Cost, IsNumeric: true),
                            .. runs.Select(run => new Column<Measurement>(
                                run.Label,
                                m => Cell(run, m),
                                IsNumeric: true
                            )),
                        ]
                    ),
                ];

        return new(
            "TokenSigningBench: "
                + $"{(others.Count == 1 ? others[0].Label : $"{others.Count} runs")} against {baseline.Label}",
            [
                .. others.Chunk(RunsPerTable).SelectMany(SideBySide),
                .. Differences(comparison.Runs),
                .. Unmatched(comparison.Runs),
                new Heading("Conclusions") { IsLead = true },
                new Bullets([
                    .. others.Select(run => Conclude(run, [.. changes[run.Label]], baseline)),
                    .. comparison
                        .Changes.Where(change => change.BaselineId is not null)
                        .Select(change => OtherKey(change, baseline)),
                    .. others.Select(run => OtherLibrary(run, baseline)).OfType<string>(),
                    .. others.Select(comparison.ClockNote).OfType<string>(),
                    .. comparison.Runs.Where(run => run.Partial).Select(run => $"{run.Label} is a partial run."),
                ])
                {
                    IsLead = true,
                },
                new Paragraph(
                    "± joins both runs' 99.9% intervals, "
                        + $"and is never under {Format.Percent(Ratio.SmallestDifference)}, by which runs differ anyway."
                )
                {
                    IsDetail = true,
                },
            ]
        );
    }

    public static Block[] Fits(IReadOnlyList<BudgetFit> fits) =>
        fits.Count == 0
            ? []
            :
            [
                new Heading($"The highest cost that fits {Format.Time(fits[0].BudgetMs)}") { IsLead = true },
                Table.Of(
                    fits,
                    new("Run", fit => fit.Run),
                    new(
                        "Setting",
                        fit =>
                            fit.Setting is { } setting ? PasswordSchemes.Describe(setting) : $"No {fit.Scheme} setting"
                    ),
                    new("Time", fit => fit.Ms is { } ms ? Format.Time(ms) : null, IsNumeric: true),
                    new("Source", fit => fit.Source is { } source ? Json.Name(source) : null),
                    new("OWASP minimum", fit => fit.MeetsMinimum ? "met" : "NOT met")
                ) with
                {
                    IsLead = true,
                },
            ];

    public static Block[] Prices(IReadOnlyList<LoginPrice> prices) =>
        prices.Count == 0
            ? []
            :
            [
                new Heading("A million logins, with every core busy"),
                Table.Of(
                    prices,
                    new("Run", price => price.Run),
                    new("Price an hour, supplied", price => Format.Trimmed(price.PerHour), IsNumeric: true),
                    new("Cores", price => Format.Trimmed(price.Cores), IsNumeric: true),
                    new("CPU a login", price => Format.Time(price.LoginCpuMs), IsNumeric: true),
                    new("Cost of a million", price => Format.Number(price.PerMillionLogins), IsNumeric: true)
                ),
                new Paragraph(
                    $"A login is {Format.List(prices.Select(price => price.Basis).Distinct(), "or")}. "
                        + "Two vCPUs that share a physical core do less than twice the work of one."
                ),
            ];

    private static string? OtherLibrary(Run run, Run baseline)
    {
        var (own, other) = (run.Machine.Library, baseline.Machine.Library);
        if (own.Name == other.Name)
            return null;

        var isTheFasterRsa = own.CpuHasIfma && other.CpuHasIfma && own.HasFasterVersion != other.HasFasterVersion;
        return $"The crypto library differs: {run.Label} has {own.Name}, and {baseline.Label} has {other.Name}."
            + (isTheFasterRsa ? $" {CryptoLibrary.NewerIsFaster}" : "");
    }

    private static string OtherKey(Change change, Run baseline) =>
        $"Your key differs: {change.Id} in {change.Run} takes {Figures.Times(new Ratio(change.Ratio, change.Error))} "
        + $"as long as {change.BaselineId} in {baseline.Label}.";

    private static string Conclude(Run run, List<Change> changes, Run baseline)
    {
        static string? Group(string word, List<Change> ordered) =>
            ordered is [var most, ..]
                ? $"{word} in {Format.Whole(ordered.Count)}, "
                    + $"most in {most.Id} ({Figures.Times(new Ratio(most.Ratio, most.Error))})"
                : null;
        string?[] parts =
        [
            Group(
                "slower",
                [.. changes.Where(change => change.IsSlowerBy(0)).OrderByDescending(change => change.Ratio)]
            ),
            Group("faster", [.. changes.Where(change => change.IsFaster).OrderBy(change => change.Ratio)]),
        ];
        var shared = $"Of {Format.Count(changes.Count, "shared case")}";
        var noisy = changes.Count(change => change.Measured.IsTooNoisy && !change.IsSlowerBy(0) && !change.IsFaster);
        var caveat = noisy > 0 ? $" {Format.Count(noisy, "case was", "cases were")} too noisy to judge." : "";
        return changes.Count == 0 ? $"{run.Label} has no case in common with {baseline.Label}."
            : parts.All(part => part is null)
                ? $"{shared}, {run.Label} shows no measurable difference from {baseline.Label}.{caveat}"
            : $"{shared}, {run.Label} is {Format.List(parts.OfType<string>())}.{caveat}";
    }

    private static Block[] Differences(IReadOnlyList<Run> runs)
    {
        var rows = runs.SelectMany(
                run => MachineFacts.Of(run.Machine).Append((Name: "Rigour", Value: run.Rigour ?? "none")),
                (run, fact) => (fact.Name, fact.Value, run.Label)
            )
            .GroupBy(fact => fact.Name)
            .Select(part => part.GroupBy(fact => fact.Value).ToList())
            .Where(values => values.Count > 1)
            .SelectMany(values => values)
            .ToList();
        return rows.Count == 0
            ? [new Paragraph("The machines are described alike.")]
            :
            [
                new Heading("What differs between the machines"),
                Table.Of(
                    rows,
                    new("Part", row => row.First().Name),
                    new("Value", row => row.Key),
                    new("Runs", row => Format.List(row.Select(fact => fact.Label)))
                ),
            ];
    }

    private static Block[] Unmatched(IReadOnlyList<Run> runs)
    {
        var rows = runs.SelectMany(run => run.Measurements, (run, m) => (Subject: Comparison.Subject(m), run.Label))
            .GroupBy(found => found.Subject, found => found.Label)
            .Where(found => found.Count() < runs.Count)
            .ToList();
        return rows.Count == 0
            ? []
            :
            [
                new Heading("Cases that not every run has"),
                Table.Of(
                    rows,
                    new("Case", row => row.Key),
                    new("Only in", row => row.Count() <= 3 ? Format.List(row) : $"{row.Count()} runs")
                ),
            ];
    }
}

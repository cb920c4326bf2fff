using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Documents;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Benchmarks.Reports.Sections;

internal static class KeyLoadingSection
{
    public static Section Build(IReadOnlyList<Measurement> measurements)
    {
        Measurement? Kept(Measurement m) =>
            measurements.FirstOrDefault(other => other.Work.Variant is null && other.Work.Key == m.Work.Key);
        var contrasts = Contrasts.Pair(measurements, Kept, m => $"at {m.Work.Key}").ToList();
        var variants = contrasts.GroupBy(contrast => contrast.Changed.Work.Variant);
        List<string> conclusions = [.. variants.SelectMany(variant => Contrasts.Effect($"\"{variant.Key}\"", variant))];
        var slower = contrasts.Where(contrast => contrast.Ratio is { IsMeasurable: true, Value: > 1 });
        if (slower.MaxBy(contrast => contrast.Ratio.Value) is { } worst)
        {
            conclusions.Add(
                $"Load the key once, at start-up: \"{worst.Changed.Work.Variant}\" adds "
                    + $"{Format.Time(worst.Changed.CostMs - worst.Control.CostMs)} to every token {worst.Where}."
            );
        }
        Column<Measurement>[] columns =
        [
            Columns.Key,
            new("Way", m => m.Work.Variant ?? "Key kept"),
            .. Columns.Timing(Kept),
        ];
        return new(Section.Tabulate("Loading the key", measurements, columns), conclusions);
    }
}

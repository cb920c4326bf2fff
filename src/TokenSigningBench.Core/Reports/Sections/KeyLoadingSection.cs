using TokenSigningBench.Core.Runs;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Reports.Sections;

public static class KeyLoadingSection
{
    public static Section Build(IReadOnlyList<Measurement> measurements)
    {
        Measurement? Kept(Measurement m) =>
            measurements.FirstOrDefault(other => other.Work.Variant is null && other.Work.Key == m.Work.Key);
        var contrasts = Contrasts.Pair(measurements, Kept, m => $"at {m.Work.Key}").ToList();
        List<string> conclusions =
        [
            .. contrasts
                .GroupBy(contrast => contrast.Changed.Work.Variant)
                .SelectMany(variant => Contrasts.Effect($"\"{variant.Key}\"", variant)),
        ];
        if (
            contrasts.Where(contrast => contrast.Ratio is { IsMeasurable: true, Value: > 1 }).MaxBy(contrast => contrast.Ratio.Value) is
            { } worst
        )
        {
            conclusions.Add(
                $"Load the key once, at start-up: \"{worst.Changed.Work.Variant}\" adds "
                    + $"{Format.Time(worst.Changed.MeanMs - worst.Control.MeanMs)} to every token {worst.Where}."
            );
        }
        return new(
            Section.Tabulate(
                "Loading the key",
                measurements,
                [Columns.Key, new("Way", m => m.Work.Variant ?? "Key kept"), .. Columns.Timing(Kept)]
            ),
            conclusions
        );
    }
}

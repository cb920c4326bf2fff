using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Documents;

namespace TokenSigningBench.Benchmarks.Reports.Sections;

internal static class GcSection
{
    public static Section Build(IReadOnlyList<Measurement> measurements)
    {
        Measurement? Control(Measurement m) =>
            measurements.FirstOrDefault(other => Columns.Subject.Cell(other) == Columns.Subject.Cell(m));
        Column<Measurement>[] columns =
        [
            Columns.Subject,
            new("Mode in the child", m => m.Work.GcMode),
            .. Columns.Timing(Control),
        ];
        var contrasts = Contrasts.Pair(measurements, Control, m => $"for {Columns.Subject.Cell(m)} ({m.Work.GcMode})");
        return new(
            Section.Tabulate("Garbage collector modes", measurements, columns),
            [.. Contrasts.Effect("The garbage collector's mode", contrasts)]
        );
    }
}

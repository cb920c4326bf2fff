using TokenSigningBench.Core.Runs;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Reports.Sections;

public static class ThreadsSection
{
    // Below this share of the ideal, sizing by "cores times one core's rate" is badly wrong.
    private const double PoorEfficiency = 0.75;

    public static Section Build(IReadOnlyList<Measurement> measurements, Machine machine)
    {
        Measurement Fewest(Measurement m) =>
            measurements.Where(other => Columns.Subject.Cell(other) == Columns.Subject.Cell(m)).MinBy(other => other.Work.Threads)!;
        var table = Section.Tabulate(
            "Threads sharing one key",
            measurements,
            [
                Columns.Subject,
                new("Threads", m => $"{m.Work.Threads}", IsNumeric: true),
                .. Columns.Timing(),
                new("Throughput", m => Format.Times(Fewest(m).MeanMs / m.MeanMs), IsNumeric: true),
            ]
        );
        return new(
            [.. table, .. Charts.Threads(measurements, machine.UsableCores)],
            [
                .. measurements
                    .GroupBy(Fewest)
                    .Where(work => work.Count() > 1)
                    .Select(work => Conclude(work.Key, work.MaxBy(m => m.Work.Threads)!, machine)),
            ]
        );
    }

    private static string Conclude(Measurement fewest, Measurement most, Machine machine)
    {
        var cores = machine.UsableCores;
        var ideal = Math.Min(most.Work.Threads!.Value, cores) / Math.Min(fewest.Work.Threads!.Value, cores);
        var gain = Ratio.Of(fewest, most);
        var sentence =
            $"{Columns.Subject.Cell(most)}: "
            + $"{most.Work.Threads} threads give {Figures.Times(gain)} the throughput of {fewest.Work.Threads}, "
            + $"{Format.Percent(gain.Value / ideal)} of what {Format.Trimmed(cores)} cores could.";
        if (gain.Value + gain.Error >= PoorEfficiency * ideal)
            return sentence;

        var cause =
            machine.PhysicalCores < machine.Cores
                ? $"the {machine.Cores} logical cores share {machine.PhysicalCores} physical ones"
                : "look for a lock, shared cores or other load";
        return $"{sentence} That is poor scaling: {cause}.";
    }
}

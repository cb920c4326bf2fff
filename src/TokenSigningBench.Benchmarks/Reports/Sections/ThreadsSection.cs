using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Documents;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Benchmarks.Reports.Sections;

internal static class ThreadsSection
{
    // Below this share of the ideal, sizing by "cores times one core's rate" is badly wrong.
    private const double PoorEfficiency = 0.75;

    public static Section Build(IReadOnlyList<Measurement> measurements, Machine machine)
    {
        var bySubject = measurements.OrderBy(m => m.Threads).ToLookup(Columns.Subject.Cell);
        Measurement Fewest(Measurement m) => bySubject[Columns.Subject.Cell(m)].First();
        Column<Measurement> threads = new("Threads", m => $"{m.Threads}", IsNumeric: true);
        Column<Measurement> throughput = new(
            "Throughput",
            m => Format.Times(Ratio.Of(Fewest(m), m).Value),
            IsNumeric: true
        );
        var table = Section.Tabulate(
            "Threads sharing one key",
            measurements,
            [Columns.Subject, threads, .. Columns.Timing(), throughput]
        );
        var conclusions = measurements
            .GroupBy(Fewest)
            .Where(work => work.Count() > 1)
            .Select(work => Conclude(work.Key, work.OrderByDescending(m => m.Threads).First(), machine));
        return new([.. table, .. Charts.Threads(measurements, machine.UsableCores)], [.. conclusions]);
    }

    private static string Conclude(Measurement fewest, Measurement most, Machine machine)
    {
        var cores = machine.UsableCores;
        var ideal = Math.Min(most.Threads, cores) / Math.Min(fewest.Threads, cores);
        var gain = Ratio.Of(fewest, most);
        var sentence =
            $"{Columns.Subject.Cell(most)}: "
            + $"{most.Threads} threads give {Figures.Times(gain)} the throughput of {fewest.Threads}, "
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

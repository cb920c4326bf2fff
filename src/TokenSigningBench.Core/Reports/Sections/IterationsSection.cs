using TokenSigningBench.Core.Passwords;
using TokenSigningBench.Core.Runs;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Reports.Sections;

public static class IterationsSection
{
    public static Section Build(IReadOnlyList<Measurement> measurements) =>
        new(
            [
                .. Section.Tabulate("PBKDF2 by iterations", measurements, [Columns.Hash, .. Columns.Timing()]),
                .. Charts.Iterations(measurements),
            ],
            [.. measurements.GroupBy(m => m.Work.Hash!.Scheme).Where(scheme => scheme.Count() > 1).Select(Conclude)]
        );

    private static string Conclude(IGrouping<string, Measurement> scheme)
    {
        var line = LinearFit.Of([.. scheme.Select(m => ((double)m.Work.Hash!.Iterations!.Value, m))]);
        var minimum = Owasp.For(scheme.Key)[0].Iterations!.Value;
        return $"{PasswordSchemes.Get(scheme.Key).DisplayName} costs {Format.PlusMinus(line.Slope * 1e6, line.SlopeError * 1e6)} ns an iteration; "
            + $"no point is more than {Format.Percent(line.WorstMiss)} off that line. "
            + $"Extrapolated, OWASP's {Format.Whole(minimum)} take {Format.Time(line.At(minimum))}.";
    }
}

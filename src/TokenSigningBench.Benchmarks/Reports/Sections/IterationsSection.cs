using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Passwords;

namespace TokenSigningBench.Benchmarks.Reports.Sections;

internal static class IterationsSection
{
    public static Section Build(IReadOnlyList<Measurement> measurements)
    {
        var table = Section.Tabulate("PBKDF2 by iterations", measurements, [Columns.Hash, .. Columns.Timing()]);
        var schemes = measurements.GroupBy(m => m.Scheme).Where(scheme => scheme.Count() > 1);
        return new([.. table, .. Charts.Iterations(measurements)], [.. schemes.Select(Conclude)]);
    }

    private static string Conclude(IGrouping<PasswordScheme, Measurement> scheme)
    {
        var line = LinearFit.Of([.. scheme.Select(m => (m.Iterations, m))]);
        var minimum = Owasp.For(scheme.Key.Name)[0].RequireIterations();
        return $"{scheme.Key.DisplayName} costs {Format.PlusMinus(line.Slope * 1e6, line.SlopeError * 1e6)} "
            + $"ns an iteration; no point is more than {Format.Percent(line.WorstMiss)} off that line. "
            + $"Extrapolated, OWASP's {Format.Whole(minimum)} take {Format.Time(line.At(minimum))}.";
    }
}

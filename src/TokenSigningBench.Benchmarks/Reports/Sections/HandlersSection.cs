using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Documents;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Benchmarks.Reports.Sections;

internal static class HandlersSection
{
    public static Section Build(IReadOnlyList<Measurement> measurements)
    {
        static string Where(Measurement m) => $"for {m.Work.Algorithm} at {Format.Bytes(m.Work.PayloadBytes ?? 0)}";
        Measurement? Beside(Measurement m, string handler) =>
            measurements.FirstOrDefault(other => other.Work.Implementation == handler && Where(other) == Where(m));
        IEnumerable<Contrast> Against(string handler, string control) =>
            Contrasts.Pair(measurements.Where(m => m.Work.Implementation == handler), m => Beside(m, control), Where);

        Column<Measurement> payload = new("Payload", m => Format.Bytes(m.Work.PayloadBytes ?? 0), IsNumeric: true);
        var timing = Columns.Timing(m => Beside(m, CaseNames.BareSignature));
        return new(
            Section.Tabulate("Token handlers", measurements, [Columns.Algorithm, payload, Columns.Library, .. timing]),
            [
                .. Contrasts.Effect(
                    "JsonWebTokenHandler in place of JwtSecurityTokenHandler",
                    Against(CaseNames.ModernHandler, CaseNames.LegacyHandler)
                ),
                .. Contrasts.Effect(
                    "JsonWebTokenHandler around the bare signature",
                    Against(CaseNames.ModernHandler, CaseNames.BareSignature)
                ),
            ]
        );
    }
}

using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Passwords;

namespace TokenSigningBench.Benchmarks.Reports.Sections;

internal static class MemoryHardSection
{
    public static Section Build(IReadOnlyList<Measurement> measurements)
    {
        Measurement? Native(Measurement m) =>
            measurements.FirstOrDefault(other =>
                other.Hash == m.Hash && other.Work.Implementation == Argon2Scheme.Libsodium.Name
            );
        static string Peak(Measurement m) => m.Work.PeakMemoryBytes is { } bytes ? Format.Bytes(bytes) : "unknown";
        static string Cost(Measurement m) => $"({PasswordSchemes.Find(m.Hash.Scheme)?.DescribeCost(m.Hash)})";

        var quickest = measurements
            .Where(m => Owasp.IsMet(m.Hash))
            .GroupBy(m => m.Scheme, (_, cases) => cases.OrderBy(m => m.CostMs).First());
        return new(
            Section.Tabulate(
                "Memory-hard hashes",
                measurements,
                [
                    Columns.Hash,
                    Columns.Library,
                    .. Columns.Timing(Native),
                    new("Peak memory", Peak, IsNumeric: true),
                    Columns.Note,
                ]
            ),
            [
                .. Contrasts.Effect("Konscious in place of libsodium", Contrasts.Pair(measurements, Native, Cost)),
                .. quickest.Select(m =>
                    $"The quickest {m.Scheme.DisplayName} here that meets OWASP's minimum is {m.Work.Library} "
                    + $"{Cost(m)}: {Figures.Time(m)}, and {Peak(m)} for each check under way."
                ),
            ]
        );
    }
}

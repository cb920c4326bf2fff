using TokenSigningBench.Core.Passwords;
using TokenSigningBench.Core.Runs;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Reports.Sections;

public static class MemoryHardSection
{
    public static Section Build(IReadOnlyList<Measurement> measurements)
    {
        Measurement? Native(Measurement m) =>
            measurements.FirstOrDefault(other =>
                other.Work.Hash == m.Work.Hash && other.Work.Implementation == Argon2Scheme.Libsodium.Name
            );
        static string Peak(Measurement m) => m.Work.PeakMemoryBytes is { } bytes ? Format.Bytes(bytes) : "unknown";
        static string Cost(Measurement m) => $"({PasswordSchemes.Get(m.Work.Hash!.Scheme).DescribeCost(m.Work.Hash)})";

        var cheapest = measurements
            .Where(m => Owasp.IsMet(m.Work.Hash!))
            .GroupBy(m => m.Work.Hash!.Scheme)
            .Select(scheme => scheme.MinBy(m => m.MeanMs)!);
        return new(
            Section.Tabulate(
                "Memory-hard hashes",
                measurements,
                [Columns.Hash, Columns.Library, .. Columns.Timing(Native), new("Peak memory", Peak, IsNumeric: true), Columns.Note]
            ),
            [
                .. Contrasts.Effect("Konscious in place of libsodium", Contrasts.Pair(measurements, Native, Cost)),
                .. cheapest.Select(m =>
                    $"The quickest {PasswordSchemes.Get(m.Work.Hash!.Scheme).DisplayName} "
                    + $"here that meets OWASP's minimum is {m.Work.Library} {Cost(m)}: "
                    + $"{Figures.Time(m)}, and {Peak(m)} for each check under way."
                ),
            ]
        );
    }
}

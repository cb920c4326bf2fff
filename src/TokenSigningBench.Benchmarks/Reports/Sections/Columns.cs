using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Documents;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Passwords;

namespace TokenSigningBench.Benchmarks.Reports.Sections;

/// <summary>The columns that the suites' tables share.</summary>
internal static class Columns
{
    public const string NoisyMark = "!";

    public static Column<Measurement> Algorithm { get; } = new("Algorithm", m => m.Work.Algorithm);

    public static Column<Measurement> Key { get; } = new("Key", m => m.Work.Key?.DisplayName);

    public static Column<Measurement> Strength { get; } =
        new("Strength", m => $"{m.Work.Key?.StrengthBits} bits", IsNumeric: true);

    public static Column<Measurement> Hash { get; } = new("Hash", m => PasswordSchemes.Describe(m.Hash));

    public static Column<Measurement> Subject { get; } =
        new(
            "Work",
            m => m.Work.Hash is { } hash ? PasswordSchemes.Describe(hash) : $"{m.Work.Algorithm}, {m.Work.Key}"
        );

    public static Column<Measurement> Library { get; } = new("Implementation", m => m.Work.Library);

    public static Column<Measurement> Note { get; } = new("Note", m => ServerDefaults.Note(m.Hash), IsDetail: true);

    public static Column<Measurement> MeetsOwasp { get; } = new("OWASP", m => Owasp.IsMet(m.Hash) ? "meets" : "below");

    /// <param name="baseline">Gives the case that a row's ratio is taken against.</param>
    public static IReadOnlyList<Column<Measurement>> Timing(Func<Measurement, Measurement?>? baseline = null) =>
        [
            new("ms", Cost, IsNumeric: true),
            new("Wall", m => m.WallMs is { } ms ? Format.Number(ms) : null, IsNumeric: true) { IsOptional = true },
            new("Mean", m => Format.Number(m.MeanMs), IsNumeric: true, IsDetail: true),
            new("Error", m => Format.Number(m.CostErrorMs), IsNumeric: true),
            new("StdDev", m => Format.Number(m.StdDevMs), IsNumeric: true, IsDetail: true),
            new("Min", m => Format.Number(m.MinMs), IsNumeric: true, IsDetail: true),
            new("Max", m => Format.Number(m.MaxMs), IsNumeric: true, IsDetail: true),
            new("Op/s", m => Format.Number(m.OpsPerSecond), IsNumeric: true),
            .. baseline is null
                ? []
                : new Column<Measurement>[] { new("Ratio", m => RatioTo(baseline(m), m), IsNumeric: true) },
            new("Allocated", m => Format.Bytes(m.AllocatedBytes), IsNumeric: true, IsDetail: true),
        ];

    public static string Cost(Measurement measurement) => Flag(measurement, Format.Number(measurement.CostMs));

    public static string Flag(Measurement measurement, string cell) => measurement.Noisy ? $"{NoisyMark} {cell}" : cell;

    private static string RatioTo(Measurement? baseline, Measurement measurement)
    {
        if (baseline is null)
            return "";
        return ReferenceEquals(baseline, measurement)
            ? "baseline"
            : Format.Times(Ratio.Of(measurement, baseline).Value);
    }
}

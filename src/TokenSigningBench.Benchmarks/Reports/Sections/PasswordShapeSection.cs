using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Documents;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Benchmarks.Reports.Sections;

internal static class PasswordShapeSection
{
    public static Section Build(IReadOnlyList<Measurement> measurements)
    {
        var inputs = measurements.Where(m => m.Work.PasswordLength is not null).ToList();
        var outputs = measurements.Except(inputs).ToList();
        Measurement? Input(Measurement m) => inputs.Find(other => other.Work.Hash == m.Work.Hash);
        Measurement? Output(Measurement m) => outputs.Find(other => other.Hash.Scheme == m.Hash.Scheme);
        static string At(Measurement m) => $"at {Format.Count(m.Iterations, "iteration")}";

        Column<Measurement> characters = new("Characters", m => $"{m.Work.PasswordLength}", IsNumeric: true);
        Column<Measurement> salt = new("Salt", m => m.Work.Variant);
        Column<Measurement> bytes = new("Bytes", m => $"{m.Hash.DerivedBytes}", IsNumeric: true);

        // Only rows that differ from their control in one thing.
        var contrasts = Contrasts.Pair(inputs, Input, At).ToList();
        var salts = contrasts.Where(c => c.Changed.Work.PasswordLength == c.Control.Work.PasswordLength);
        var lengths = contrasts
            .Where(c => c.Changed.Work.Variant == c.Control.Work.Variant)
            .GroupBy(c =>
                $"A password of {c.Changed.Work.PasswordLength} characters in place of {c.Control.Work.PasswordLength}"
            );
        var widths = Contrasts.Pair(outputs, Output, m => $"for {m.Scheme.DisplayName}");
        return new(
            [
                .. Section.Tabulate(
                    "PBKDF2 by password and salt",
                    inputs,
                    [Columns.Hash, characters, salt, .. Columns.Timing(Input)]
                ),
                .. Section.Tabulate(
                    "PBKDF2 by output length",
                    outputs,
                    [Columns.Hash, bytes, .. Columns.Timing(Output)]
                ),
            ],
            [
                .. lengths.SelectMany(length => Contrasts.Effect(length.Key, length)),
                .. Contrasts.Effect("Another salt", salts),
                .. Contrasts.Effect("Deriving 64 bytes in place of 32", widths),
            ]
        );
    }
}

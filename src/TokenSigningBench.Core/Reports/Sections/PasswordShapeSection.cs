using TokenSigningBench.Core.Passwords;
using TokenSigningBench.Core.Runs;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Reports.Sections;

public static class PasswordShapeSection
{
    public static Section Build(IReadOnlyList<Measurement> measurements)
    {
        var inputs = measurements.Where(m => m.Work.PasswordLength is not null).ToList();
        var outputs = measurements.Except(inputs).ToList();
        Measurement? Input(Measurement m) => inputs.Find(other => other.Work.Hash == m.Work.Hash);
        Measurement? Output(Measurement m) => outputs.Find(other => other.Work.Hash!.Scheme == m.Work.Hash!.Scheme);
        static string At(Measurement m) => $"at {Format.Count(m.Work.Hash!.Iterations!.Value, "iteration")}";

        // Only rows that differ from their control in one thing.
        var contrasts = Contrasts.Pair(inputs, Input, At).ToList();
        var lengths = contrasts
            .Where(c => c.Changed.Work.Variant == c.Control.Work.Variant)
            .GroupBy(c => (Changed: c.Changed.Work.PasswordLength, Control: c.Control.Work.PasswordLength));
        return new(
            [
                .. Section.Tabulate(
                    "PBKDF2 by password and salt",
                    inputs,
                    [
                        Columns.Hash,
                        new("Characters", m => $"{m.Work.PasswordLength}", IsNumeric: true),
                        new("Salt", m => m.Work.Variant),
                        .. Columns.Timing(Input),
                    ]
                ),
                .. Section.Tabulate(
                    "PBKDF2 by output length",
                    outputs,
                    [Columns.Hash, new("Bytes", m => $"{m.Work.Hash!.DerivedBytes}", IsNumeric: true), .. Columns.Timing(Output)]
                ),
            ],
            [
                .. lengths.SelectMany(length =>
                    Contrasts.Effect($"A password of {length.Key.Changed} characters in place of {length.Key.Control}", length)
                ),
                .. Contrasts.Effect("Another salt", contrasts.Where(c => c.Changed.Work.PasswordLength == c.Control.Work.PasswordLength)),
                .. Contrasts.Effect(
                    "Deriving 64 bytes in place of 32",
                    Contrasts.Pair(outputs, Output, m => $"for {PasswordSchemes.Get(m.Work.Hash!.Scheme).DisplayName}")
                ),
            ]
        );
    }
}

using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Benchmarks.Reports;

/// <summary>Spells a measured figure together with its uncertainty.</summary>
internal static class Figures
{
    /// <summary><c>4.55 ± 0.03 ms</c>.</summary>
    public static string Time(Measurement measurement) =>
        $"{Format.PlusMinus(measurement.CostMs, measurement.CostErrorMs)} ms{(measurement.Noisy ? " (noisy)" : "")}";

    /// <summary><c>6.89 ± 0.04×</c>.</summary>
    public static string Times(Ratio ratio) => $"{Format.PlusMinus(ratio.Value, ratio.Error)}×";
}

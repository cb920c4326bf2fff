using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Benchmarks.Reports;

/// <summary>A machine's description as named lines of text.</summary>
internal static class MachineFacts
{
    public static IReadOnlyList<(string Name, string Value)> Of(Machine machine) =>
        [
            ("CPU", machine.Cpu),
            ("Architecture", machine.Architecture ?? "unknown"),
            (
                "SHA and vector extensions",
                machine.Extensions.Count > 0 ? string.Join(", ", machine.Extensions) : "none"
            ),
            (
                "Cores",
                $"{machine.Cores} logical{(machine.PhysicalCores is { } physical ? $", {physical} physical" : "")}"
            ),
            ("Container CPU quota", machine.CpuQuota is { } quota ? $"{Format.Trimmed(quota)} cores" : "none"),
            ("Operating system", machine.Os ?? "unknown"),
            ("Runtime", machine.Runtime ?? "unknown"),
            ("Garbage collector", machine.GcMode ?? "unknown"),
            ("Crypto provider", machine.CryptoProvider),
        ];
}

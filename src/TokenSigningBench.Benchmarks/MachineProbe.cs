using System.Runtime.InteropServices;
using System.Runtime.Intrinsics.X86;
using BenchmarkDotNet.Environments;
using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Files;
using TokenSigningBench.Crypto.Timing;
using Arm = System.Runtime.Intrinsics.Arm;

namespace TokenSigningBench.Benchmarks;

/// <summary>Describes the machine that this process runs on.</summary>
public static class MachineProbe
{
    public static Machine Describe()
    {
        var cpu = HostEnvironmentInfo.GetCurrent().Cpu.Value;
        return new()
        {
            Cpu = string.IsNullOrWhiteSpace(cpu?.ProcessorName) ? "unknown CPU" : cpu.ProcessorName.Trim(),
            Cores = Environment.ProcessorCount,
            PhysicalCores = cpu?.PhysicalCoreCount,
            CpuQuota = OperatingSystem.IsLinux()
                ? CpuQuota.Read(path => File.Exists(path) ? File.ReadAllText(path) : null)
                : null,
            Extensions = [.. Extensions().Where(extension => extension.Present).Select(extension => extension.Name)],
            Architecture = RuntimeInformation.ProcessArchitecture.ToString(),
            Os = RuntimeInformation.OSDescription,
            Runtime = RuntimeInformation.FrameworkDescription,
            GcMode = GcMode.Current.ToString(),
            CryptoProvider = CryptoLibrary.Here.Name,
        };
    }

    private static (string Name, bool Present)[] Extensions() =>
        [
            // .NET has no class for x86's SHA extensions: they are CPUID leaf 7, EBX bit 29.
            (
                "SHA-NI",
                X86Base.IsSupported && X86Base.CpuId(0, 0).Eax >= 7 && (X86Base.CpuId(7, 0).Ebx & (1 << 29)) != 0
            ),
            ("SSE4.2", Sse42.IsSupported),
            ("AVX2", Avx2.IsSupported),
            ("AVX-512", Avx512F.IsSupported),
            (CryptoLibrary.Ifma, CryptoLibrary.Here.CpuHasIfma),
            ("SHA1", Arm.Sha1.IsSupported),
            ("SHA256", Arm.Sha256.IsSupported),
            ("NEON", Arm.AdvSimd.IsSupported),
        ];
}

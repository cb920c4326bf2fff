using System.Runtime.InteropServices;
using System.Runtime.Intrinsics.X86;
using System.Security.Cryptography;
using BenchmarkDotNet.Environments;
using TokenSigningBench.Core.Runs;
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
            CpuQuota = OperatingSystem.IsLinux() ? CpuQuota.Read(path => File.Exists(path) ? File.ReadAllText(path) : null) : null,
            Extensions = [.. Extensions().Where(extension => extension.Present).Select(extension => extension.Name)],
            Architecture = RuntimeInformation.ProcessArchitecture.ToString(),
            Os = RuntimeInformation.OSDescription,
            Runtime = RuntimeInformation.FrameworkDescription,
            GcMode = GcMode.Current.ToString(),
            CryptoProvider = CryptoProvider(),
        };
    }

    private static (string Name, bool Present)[] Extensions() =>
        [
            // .NET has no class for x86's SHA extensions: they are CPUID leaf 7, EBX bit 29.
            ("SHA-NI", X86Base.IsSupported && X86Base.CpuId(0, 0).Eax >= 7 && (X86Base.CpuId(7, 0).Ebx & (1 << 29)) != 0),
            ("SSE4.2", Sse42.IsSupported),
            ("AVX2", Avx2.IsSupported),
            ("AVX-512", Avx512F.IsSupported),
            ("SHA1", Arm.Sha1.IsSupported),
            ("SHA256", Arm.Sha256.IsSupported),
            ("NEON", Arm.AdvSimd.IsSupported),
        ];

    private static string CryptoProvider()
    {
        if (OperatingSystem.IsWindows())
            return $"Windows CNG {Environment.OSVersion.Version}";
        if (OperatingSystem.IsMacOS())
            return $"Apple CommonCrypto and Security, macOS {Environment.OSVersion.Version}";

        // OPENSSL_VERSION_NUMBER is 0xMNN00PP0 from version 3, and 0xMNNFFPPS before.
        var version = SafeEvpPKeyHandle.OpenSslVersion;
        var major = version >> 28;
        return $"OpenSSL {major}.{(version >> 20) & 0xFF}.{(version >> (major >= 3 ? 4 : 12)) & 0xFF}";
    }
}

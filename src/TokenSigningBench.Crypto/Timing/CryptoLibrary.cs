using System.Runtime.Intrinsics.X86;
using System.Security.Cryptography;
using System.Text.RegularExpressions;
using TokenSigningBench.Common.Files;

namespace TokenSigningBench.Crypto.Timing;

/// <summary>
/// The library behind .NET's cryptography, on which a signature's time depends as much as on the key.
/// </summary>
/// <param name="Name">With its version.</param>
/// <param name="CpuHasIfma">The CPU has AVX-512's integer multiply-add.</param>
public sealed partial record CryptoLibrary(string Name, bool CpuHasIfma)
{
    public const string Ifma = "AVX-512 IFMA";

    /// <summary>OpenSSL's pull requests 13750 and 14908. The ratio is from docs/accuracy.md.</summary>
    public const string NewerIsFaster =
        $"With this CPU's {Ifma}, "
        + "OpenSSL 3.1 and later sign with RSA-3072 and RSA-4096 two to three times as fast (our own study).";

    public const string HowToUpgrade =
        "The default .NET images have 3.0, and the tags 10.0-resolute and 10.0-alpine have 3.5. "
        + "To see it on this machine, compare 'openssl speed rsa3072' with 'docker "
        + "run --rm alpine:3.22 sh -c \"apk add openssl && openssl speed rsa3072\"'.";

    // .NET has no class for it. It is CPUID leaf 7, EBX bit 21.
    public static CryptoLibrary Here =>
        field ??= new(OwnName(), Avx512F.IsSupported && (X86Base.CpuId(7, 0).Ebx & (1 << 21)) != 0);

    /// <summary>Whether a newer version would sign much faster with the larger RSA keys.</summary>
    public bool HasFasterVersion => CpuHasIfma && BeforeFasterRsa().IsMatch(Name);

    /// <summary>Null unless a newer version would be faster.</summary>
    public string? Advice => HasFasterVersion ? $"This machine has {Name}. {NewerIsFaster} {HowToUpgrade}" : null;

    /// <summary>
    /// The OpenSSL that a process on Linux has loaded, from the text in its file; null if that cannot be seen.
    /// </summary>
    public static CryptoLibrary? LoadedBy(int processId)
    {
        var mapped = MappedFile().Match(ProcFile.Read($"/proc/{processId}/maps") ?? "");
        var version = VersionText()
            .Match(mapped.Success ? ProcFile.Read($"/proc/{processId}/root{mapped.Value}") ?? "" : "");
        return version.Success ? Here with { Name = version.Value } : null;
    }

    private static string OwnName()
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

    [GeneratedRegex(@"^OpenSSL (1|3\.0)\.")]
    private static partial Regex BeforeFasterRsa();

    [GeneratedRegex(@"/.*/libcrypto\.so[\d.]*$", RegexOptions.Multiline)]
    private static partial Regex MappedFile();

    // As OpenSSL_version gives it, with the day of its release.
    [GeneratedRegex(@"OpenSSL \d+\.\d+\.\d+(?=\S* +\d+ \w{3} \d{4})")]
    private static partial Regex VersionText();
}

using System.Runtime.InteropServices;

namespace TokenSigningBench.Pbkdf2.Native;

/// <summary>Asks the system whether only validated cryptography may be used. macOS has no such switch.</summary>
internal static unsafe partial class Fips
{
    public static bool IsEnabled() =>
        OperatingSystem.IsWindows()
            ? BCryptGetFipsAlgorithmMode(out var enabled) == 0 && enabled != 0
            : OperatingSystem.IsLinux() && (InKernel() || InOpenSsl());

    private static bool InKernel()
    {
        const string Flag = "/proc/sys/crypto/fips_enabled";
        try
        {
            return File.Exists(Flag) && File.ReadAllText(Flag).StartsWith('1');
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            // A sandbox may hide the flag. OpenSSL, which reads it too, is asked next.
            return false;
        }
    }

    private static bool InOpenSsl()
    {
        // OpenSSL 3 is in FIPS mode if its default properties say so, or if the FIPS provider is loaded (fips_module(7)).
        var byProperty = (delegate* unmanaged<nint, int>)LibCrypto.Export("EVP_default_properties_is_fips_enabled");
        var hasProvider = (delegate* unmanaged<nint, byte*, int>)LibCrypto.Export("OSSL_PROVIDER_available");
        var beforeVersion3 = (delegate* unmanaged<int>)LibCrypto.Export("FIPS_mode");
        fixed (byte* fips = "fips\0"u8)
        {
            return (byProperty != null && byProperty(0) != 0)
                || (hasProvider != null && hasProvider(0, fips) != 0)
                || (beforeVersion3 != null && beforeVersion3() != 0);
        }
    }

    [LibraryImport("bcrypt.dll")]
    [DefaultDllImportSearchPaths(DllImportSearchPath.System32)]
    private static partial int BCryptGetFipsAlgorithmMode(out byte enabled);
}

using System.Runtime.InteropServices;

namespace TokenSigningBench.Pbkdf2.Native;

/// <summary>What the system says of validated cryptography. Null means that it could not be asked.</summary>
/// <param name="InSystem">The switch of Windows or of the Linux kernel.</param>
/// <param name="Provider">Who computes OpenSSL's digests.</param>
internal sealed unsafe partial record Fips(bool? InSystem, bool? InOpenSsl, string? Provider)
{
    public const string OwnProvider = "default";

    private const string KernelFlag = "/proc/sys/crypto/fips_enabled";
    private const int Sha512Nid = 674;

    /// <summary>Why only the framework may derive keys, or null if our code may.</summary>
    public string? Objection =>
        this switch
        {
            { InSystem: true } or { InOpenSsl: true } =>
                "The system is in FIPS mode, and only its validated module may derive keys.",
            { InSystem: null } or { InOpenSsl: null } or { Provider: null } =>
                "It could not be told whether the system is in FIPS mode.",
            // Azure Linux has SymCrypt, a validated module, compute for .NET even outside FIPS mode. Our paths would go
            // round it.
            { Provider: not OwnProvider } =>
                $"OpenSSL is set to compute with {Provider}, and only the framework goes through that.",
            _ => null,
        };

    public static Fips Ask()
    {
        if (OperatingSystem.IsLinux())
            return new(InKernel(() => File.ReadAllText(KernelFlag)), AskOpenSsl(), DigestProvider());
        if (OperatingSystem.IsWindows())
            return new(BCryptGetFipsAlgorithmMode(out var enabled) == 0 ? enabled != 0 : null, false, OwnProvider);

        // macOS has no such switch.
        return new(OperatingSystem.IsMacOS() ? false : null, false, OwnProvider);
    }

    public static bool? InKernel(Func<string> readFlag)
    {
        try
        {
            return readFlag().Trim() switch
            {
                "0" => false,
                "1" => true,
                _ => null,
            };
        }
        catch (Exception error) when (error is FileNotFoundException or DirectoryNotFoundException)
        {
            // A kernel that is built without FIPS mode has no flag.
            return false;
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            return null;
        }
    }

    private static bool? AskOpenSsl()
    {
        // OpenSSL 3 is in FIPS mode if its default properties say so, or if the FIPS provider is loaded
        // (fips_module(7)).
        var byProperty = (delegate* unmanaged<nint, int>)LibCrypto.Export("EVP_default_properties_is_fips_enabled");
        var hasProvider = (delegate* unmanaged<nint, byte*, int>)LibCrypto.Export("OSSL_PROVIDER_available");
        if (byProperty != null && hasProvider != null)
        {
            fixed (byte* fips = "fips\0"u8)
                return byProperty(0) != 0 || hasProvider(0, fips) != 0;
        }

        var beforeVersion3 = (delegate* unmanaged<int>)LibCrypto.Export("FIPS_mode");
        return beforeVersion3 == null ? null : beforeVersion3() != 0;
    }

    private static string? DigestProvider()
    {
        var fetch = (delegate* unmanaged<nint, byte*, byte*, nint>)LibCrypto.Export("EVP_MD_fetch");
        var providerOf = (delegate* unmanaged<nint, nint>)LibCrypto.Export("EVP_MD_get0_provider");
        var nameOf = (delegate* unmanaged<nint, nint>)LibCrypto.Export("OSSL_PROVIDER_get0_name");
        var free = (delegate* unmanaged<nint, void>)LibCrypto.Export("EVP_MD_free");
        if (fetch == null || providerOf == null || nameOf == null || free == null)
            return DigestEngine();

        nint digest;
        fixed (byte* sha512 = "SHA512\0"u8)
            digest = fetch(0, sha512, null);
        var name = digest == 0 ? null : Marshal.PtrToStringUTF8(nameOf(providerOf(digest)));
        free(digest);
        return name;
    }

    // Before version 3 an engine did what a provider does.
    private static string? DigestEngine()
    {
        var engineOf = (delegate* unmanaged<int, nint>)LibCrypto.Export("ENGINE_get_digest_engine");
        if (engineOf == null)
            return null;
        return engineOf(Sha512Nid) == 0 ? OwnProvider : "an engine";
    }

    [LibraryImport("bcrypt.dll")]
    [DefaultDllImportSearchPaths(DllImportSearchPath.System32)]
    private static partial int BCryptGetFipsAlgorithmMode(out byte enabled);
}

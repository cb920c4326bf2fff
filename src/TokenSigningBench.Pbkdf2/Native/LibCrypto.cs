using System.Runtime.InteropServices;
using System.Security.Cryptography;
using System.Text;

namespace TokenSigningBench.Pbkdf2.Native;

/// <summary>
/// The copy of OpenSSL's libcrypto that .NET has loaded. Never another: on macOS, loading the system's aborts the
/// process.
/// </summary>
internal static unsafe class LibCrypto
{
    // dlfcn.h, the same in glibc and musl.
    private const int RtldLazy = 1,
        RtldNoLoad = 4;

    // Lazy, so that a machine with no OpenSSL faults the caller and not this type's initialiser.
    private static readonly Lazy<nint> Handle = new(Find);

    /// <summary>The function's address, or zero if the library or the function is absent.</summary>
    public static nint Export(string name) =>
        Handle.Value != 0 && NativeLibrary.TryGetExport(Handle.Value, name, out var address) ? address : 0;

    private static nint Find()
    {
        if (
            !OperatingSystem.IsLinux()
            || !BitConverter.IsLittleEndian
            || !NativeLibrary.TryGetExport(NativeLibrary.GetMainProgramHandle(), "dlopen", out var dlopen)
        )
        {
            return 0;
        }

        // Asking for the version makes .NET load its OpenSSL. RTLD_NOLOAD then finds that copy and can load nothing.
        var version = SafeEvpPKeyHandle.OpenSslVersion;
        var major = version >> 28;
        nint handle;
        fixed (byte* name = Encoding.ASCII.GetBytes($"libcrypto.so.{(major >= 3 ? major : "1.1")}\0"))
            handle = ((delegate* unmanaged<byte*, int, nint>)dlopen)(name, RtldLazy | RtldNoLoad);

        return
            handle != 0
            && NativeLibrary.TryGetExport(handle, "OpenSSL_version_num", out var versionOf)
            && (long)((delegate* unmanaged<nuint>)versionOf)() == version
            ? handle
            : 0;
    }
}

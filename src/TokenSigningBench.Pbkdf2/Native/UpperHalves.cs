using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;
using System.Runtime.Intrinsics.X86;

namespace TokenSigningBench.Pbkdf2.Native;

/// <summary>
/// OpenSSL's code for the SHA extensions is legacy SSE, which Intel's cores run about three times slower while the
/// upper halves of the vector registers are in use. Any copy of a large struct leaves them so, and the JIT does not
/// clear them for our calls.
/// </summary>
internal static class UpperHalves
{
    public static void Clear()
    {
        if (Avx.IsSupported)
            _ = UseAWideRegister(1);
    }

    // .NET has no intrinsic for vzeroupper, but it ends every method that uses a 256-bit register with one.
    [MethodImpl(MethodImplOptions.NoInlining | MethodImplOptions.AggressiveOptimization)]
    private static int UseAWideRegister(float value) => Avx.MoveMask(Vector256.Create(value));
}

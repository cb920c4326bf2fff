using System.Runtime.InteropServices;
using System.Runtime.Intrinsics.X86;
using TokenSigningBench.Pbkdf2.Native;

namespace TokenSigningBench.Pbkdf2.Tests;

/// <summary>
/// Only Intel's cores are slowed by upper halves that are in use, but any x64 core can say whether they are.
/// </summary>
public sealed unsafe class UpperHalvesTests
{
    // In the result of XGETBV with ECX = 1 (Intel SDM, volume 1, section 13.6): YMM_Hi128 and ZMM_Hi256.
    private const int UpperHalvesInUse = (1 << 2) | (1 << 6);

    // mov ecx, 1; xgetbv
    private static readonly byte[] Ask = [0xB9, 1, 0, 0, 0, 0x0F, 0x01, 0xD0];

    public UpperHalvesTests()
    {
        var canAsk = OperatingSystem.IsLinux() && Avx.IsSupported && (X86Base.CpuId(0xD, 1).Eax & (1 << 2)) != 0;
        Assert.SkipUnless(canAsk, "It needs Linux, and a CPU with AVX and XGETBV 1.");
    }

    [Fact]
    public void Clearing_them_works_with_this_runtimes_compiler()
    {
        var ask = (delegate* unmanaged[SuppressGCTransition]<int>)Function(Ask);

        // vpcmpeqd ymm0, ymm0, ymm0
        var useAndAsk = (delegate* unmanaged[SuppressGCTransition]<int>)Function([0xC5, 0xFD, 0x76, 0xC0, .. Ask]);

        // Compiling a method clears them too, so only the last round tells.
        var (before, after) = (0, 0);
        for (var round = 0; round < 3; round++)
        {
            before = useAndAsk();
            UpperHalves.Clear();
            after = ask();
        }

        Assert.NotEqual(0, before & UpperHalvesInUse);
        Assert.Equal(0, after & UpperHalvesInUse);
    }

    private static nint Function(byte[] instructions)
    {
        const int ReadWriteExecute = 7;
        const int PrivateAnonymous = 0x22;
        const byte Return = 0xC3;
        var page = Map(0, instructions.Length + 1, ReadWriteExecute, PrivateAnonymous, -1, 0);
        Marshal.Copy((byte[])[.. instructions, Return], 0, page, instructions.Length + 1);
        return page;
    }

    [DllImport("libc", EntryPoint = "mmap")]
    private static extern nint Map(nint address, nint length, int protection, int flags, int file, nint offset);
}

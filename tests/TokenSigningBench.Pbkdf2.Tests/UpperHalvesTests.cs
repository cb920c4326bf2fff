using System.Runtime.InteropServices;
using System.Runtime.Intrinsics.X86;
using TokenSigningBench.Pbkdf2.Hashes;
using TokenSigningBench.Pbkdf2.Native;

namespace TokenSigningBench.Pbkdf2.Tests;

/// <summary>Only Intel's cores are slowed by upper halves that are in use, but any x64 core can say whether they are.</summary>
public sealed class UpperHalvesTests
{
    // In the result of XGETBV with ECX = 1 (Intel SDM, volume 1, section 13.6): YMM_Hi128 and ZMM_Hi256.
    private const int UpperHalvesInUse = (1 << 2) | (1 << 6);
    private const int SseInUse = 1 << 1;
    private const int PageBytes = 4096;

    [Theory]
    [InlineData(1)]
    [InlineData(4)]
    public void Libcrypto_is_never_called_with_them_in_use(int chains)
    {
        var canAsk = OperatingSystem.IsLinux() && Avx.IsSupported && (X86Base.CpuId(0xD, 1).Eax & (1 << 2)) != 0;
        Assert.SkipUnless(canAsk, "It needs Linux, and a CPU with AVX and XGETBV 1.");

        // In place of the compression function: mov ecx, 1; xgetbv; or [the page's last word], eax; ret.
        byte[] spy = [0xB9, 1, 0, 0, 0, 0x0F, 0x01, 0xD0, 0x09, 0x05, .. BitConverter.GetBytes(PageBytes - 4 - 14), 0xC3];
        const int ReadWriteExecute = 7,
            PrivateAnonymous = 0x22;
        var page = Map(0, PageBytes, ReadWriteExecute, PrivateAnonymous, -1, 0);
        Marshal.Copy(spy, 0, page, spy.Length);

        var kernel = new LibCryptoKernel<Sha256, uint>(page, chains);
        var states = new Chain[chains];
        kernel.Start("password"u8, "salt"u8, 0, ref states[0]);
        kernel.Advance(states, 10);

        Assert.Equal(SseInUse, Marshal.ReadInt32(page, PageBytes - 4) & (SseInUse | UpperHalvesInUse));
    }

    [DllImport("libc", EntryPoint = "mmap")]
    private static extern nint Map(nint address, nint length, int protection, int flags, int file, nint offset);
}

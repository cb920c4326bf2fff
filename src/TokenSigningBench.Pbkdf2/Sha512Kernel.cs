using System.Buffers.Binary;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Intrinsics;
using System.Runtime.Intrinsics.X86;
using System.Security.Cryptography;
using TokenSigningBench.Pbkdf2.Hashes;
using static System.Numerics.BitOperations;
using Pair = System.Runtime.Intrinsics.Vector128<ulong>;

namespace TokenSigningBench.Pbkdf2;

/// <summary>
/// One chain of SHA-512, for a login that is alone. A chain mostly waits on itself, so the rounds run in ordinary
/// registers with a short dependency chain, while AVX-512 makes the message schedule two words at a time.
/// </summary>
internal sealed unsafe class Sha512Kernel()
    : ChainKernel(Pbkdf2Path.Scalar, Sha512.Name, Sha512.DigestBytes, BlockBytes, lanes: 1)
{
    private const int BlockBytes = 128;

    // The workspace, in words. The schedule runs 16 words ahead of the 80 rounds, so it and its constants have 96.
    private const int Inner = 0,
        Outer = 8,
        Sum = 16,
        Block = 24,
        Constants = 40,
        Schedule = Constants + 96,
        Size = Schedule + 96;

    public static bool IsSupported => Avx512F.VL.IsSupported;

    public override void Advance(Span<Chain> chains, int iterations)
    {
        var memory = stackalloc byte[(Size * sizeof(ulong)) + CacheLine];
        var work = Prepare(memory);
        ref var chain = ref chains[0];
        *(Digest*)(work + Inner) = chain.Inner;
        *(Digest*)(work + Outer) = chain.Outer;
        *(Digest*)(work + Sum) = chain.Sum;
        Hmac.PadDigest(chain.Last, new(work + Block, BlockBytes));

        SwapBytes(work);
        Iterate(work, iterations);
        SwapBytes(work);

        chain.Last = *(Digest*)(work + Block);
        chain.Sum = *(Digest*)(work + Sum);
        Wipe(work);
    }

    protected override void Absorb(ReadOnlySpan<byte> block, Span<byte> state)
    {
        var memory = stackalloc byte[(Size * sizeof(ulong)) + CacheLine];
        var work = Prepare(memory);
        Sha512.InitialState.CopyTo(new Span<ulong>(work + Inner, Outer - Inner));
        block.CopyTo(new(work + Block, BlockBytes));

        SwapBytes(work);
        Compress(work + Inner, work);

        MemoryMarshal.Write(state, in *(Digest*)(work + Block));
        Wipe(work);
    }

    private static ulong* Prepare(byte* memory)
    {
        var work = (ulong*)AlignToCacheLine((nuint)memory);
        Sha512.RoundConstants.CopyTo(new Span<ulong>(work + Constants, Schedule - Constants));
        return work;
    }

    // The sum and the block are big-endian outside this kernel.
    private static void SwapBytes(ulong* work)
    {
        var words = new Span<ulong>(work + Sum, Constants - Sum);
        BinaryPrimitives.ReverseEndianness(words, words);
    }

    // An iteration on zeros overwrites what the real ones left in registers and in the JIT's spill slots.
    private static void Wipe(ulong* work)
    {
        CryptographicOperations.ZeroMemory(new(work, Size * sizeof(ulong)));
        Iterate(work, 1);
    }

    // U = HMAC(P, U); T ^= U. Two compressions an iteration, as the key blocks' states are kept.
    [MethodImpl(MethodImplOptions.AggressiveOptimization | MethodImplOptions.NoInlining)]
    private static void Iterate(ulong* work, int iterations)
    {
        for (; iterations > 0; iterations--)
        {
            Compress(work + Inner, work);
            Compress(work + Outer, work);
            for (var i = 0; i < 4; i++)
                ((Pair*)(work + Sum))[i] ^= ((Pair*)(work + Block))[i];
        }
    }

    // FIPS 180-4, section 6.4.2. The result replaces the first half of the block, where the next compression wants it.
    [MethodImpl(MethodImplOptions.AggressiveOptimization | MethodImplOptions.NoInlining)]
    private static void Compress(ulong* state, ulong* work)
    {
        Pair* block = (Pair*)(work + Block),
            k = (Pair*)(work + Constants),
            kw = (Pair*)(work + Schedule);
        for (var i = 0; i < 8; i++)
            kw[i] = k[i] + block[i];

        Pair w0 = block[0],
            w1 = block[1],
            w2 = block[2],
            w3 = block[3],
            w4 = block[4],
            w5 = block[5],
            w6 = block[6],
            w7 = block[7];
        ulong a = state[0],
            b = state[1],
            c = state[2],
            d = state[3],
            e = state[4],
            f = state[5],
            g = state[6],
            h = state[7];

        // Eight rounds bring the variables back to their places, so renaming them replaces all the moves.
        for (var end = k + 40; k < end; k += 4, kw += 4)
        {
            Round(a, b, c, ref d, e, f, g, ref h, ((ulong*)kw)[0]);
            Round(h, a, b, ref c, d, e, f, ref g, ((ulong*)kw)[1]);
            kw[8] = Extend(ref w0, w1, w4, w5, w7) + k[8];
            Round(g, h, a, ref b, c, d, e, ref f, ((ulong*)kw)[2]);
            Round(f, g, h, ref a, b, c, d, ref e, ((ulong*)kw)[3]);
            kw[9] = Extend(ref w1, w2, w5, w6, w0) + k[9];
            Round(e, f, g, ref h, a, b, c, ref d, ((ulong*)kw)[4]);
            Round(d, e, f, ref g, h, a, b, ref c, ((ulong*)kw)[5]);
            kw[10] = Extend(ref w2, w3, w6, w7, w1) + k[10];
            Round(c, d, e, ref f, g, h, a, ref b, ((ulong*)kw)[6]);
            Round(b, c, d, ref e, f, g, h, ref a, ((ulong*)kw)[7]);
            kw[11] = Extend(ref w3, w4, w7, w0, w2) + k[11];
            (w0, w1, w2, w3, w4, w5, w6, w7) = (w4, w5, w6, w7, w0, w1, w2, w3);
        }

        // Stored as the next compression loads them. Another width would stall the CPU's store forwarding.
        block[0] = Vector128.Create(a, b) + ((Pair*)state)[0];
        block[1] = Vector128.Create(c, d) + ((Pair*)state)[1];
        block[2] = Vector128.Create(e, f) + ((Pair*)state)[2];
        block[3] = Vector128.Create(g, h) + ((Pair*)state)[3];
    }

    // The new e is d + T1, and the new a is T1 + T2. Taking T1 back out of the new e keeps both chains four steps long.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static void Round(ulong a, ulong b, ulong c, ref ulong d, ulong e, ulong f, ulong g, ref ulong h, ulong kw)
    {
        var sigma1 = RotateRight(e, 14) ^ RotateRight(e, 18) ^ RotateRight(e, 41);
        var oldD = d;
        d += h + kw;
        d += ((f ^ g) & e) ^ g;
        d += sigma1;
        h = ((b ^ c) & a) + ((b & c) - oldD) + d + (RotateRight(a, 28) ^ RotateRight(a, 34) ^ RotateRight(a, 39));
    }

    // W[t] = σ1(W[t-2]) + W[t-7] + σ0(W[t-15]) + W[t-16]. Each parameter is named for how far back its first word lies.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static Pair Extend(ref Pair back16, Pair back14, Pair back8, Pair back6, Pair back2)
    {
        var back15 = Ssse3.AlignRight(back14, back16, 8);
        var sigma0 = Avx512F.VL.RotateRight(back15, 1) ^ Avx512F.VL.RotateRight(back15, 8) ^ (back15 >>> 7);
        var sigma1 = Avx512F.VL.RotateRight(back2, 19) ^ Avx512F.VL.RotateRight(back2, 61) ^ (back2 >>> 6);
        return back16 = back16 + Ssse3.AlignRight(back6, back8, 8) + sigma0 + sigma1;
    }
}

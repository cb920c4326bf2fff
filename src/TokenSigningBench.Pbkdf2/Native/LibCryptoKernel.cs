using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;
using System.Security.Cryptography;
using TokenSigningBench.Pbkdf2.Hashes;

namespace TokenSigningBench.Pbkdf2.Native;

/// <summary>
/// Runs chains over <c>SHAnnn_Transform(context, block)</c>, which reaches the SHA extensions that .NET does not
/// expose. A context begins with the hash's state words (openssl/sha.h), and the function uses nothing else of it. With
/// those extensions a compression mostly waits on itself, so the CPU overlaps the calls of chains that take turns.
/// </summary>
internal sealed unsafe class LibCryptoKernel<THash, TWord>(nint transform, int lanes)
    : ChainKernel(Pbkdf2Path.LibCrypto, THash.Name, THash.DigestBytes, 16 * sizeof(TWord), lanes)
    where THash : struct, IHash<TWord>
    where TWord : unmanaged
{
    // A chain's workspace, in 16-byte pieces. The context has room for the largest, SHA512_CTX's 216 bytes.
    private const int Context = 0,
        Inner = 16,
        Outer = 20,
        Sum = 24,
        Block = 28,
        Size = 36;

    // A call lasts under a microsecond and cannot block, so it may skip the switch of GC mode.
    private readonly delegate* unmanaged[SuppressGCTransition]<void*, void*, void> _transform =
        (delegate* unmanaged[SuppressGCTransition]<void*, void*, void>)transform;

    public override bool IsAccelerated => Vector128.IsHardwareAccelerated;

    public override void Advance(Span<Chain> chains, int iterations)
    {
        var memory = stackalloc byte[(chains.Length * Size * 16) + CacheLine];
        var all = (Vector128<byte>*)AlignToCacheLine((nuint)memory);
        for (var lane = 0; lane < chains.Length; lane++)
        {
            var work = all + (lane * Size);
            *(Digest*)(work + Inner) = chains[lane].Inner;
            *(Digest*)(work + Outer) = chains[lane].Outer;
            *(Digest*)(work + Sum) = chains[lane].Sum;
            Hmac.PadDigest(chains[lane].Last[..DigestBytes], new(work + Block, 16 * sizeof(TWord)));
        }

        Iterate(all, chains.Length, iterations);
        for (var lane = 0; lane < chains.Length; lane++)
        {
            chains[lane].Last = *(Digest*)(all + (lane * Size) + Block);
            chains[lane].Sum = *(Digest*)(all + (lane * Size) + Sum);
        }

        Wipe(all, chains.Length);
    }

    protected override void Absorb(ReadOnlySpan<byte> block, Span<byte> state)
    {
        var memory = stackalloc byte[(Size * 16) + CacheLine];
        var work = (Vector128<byte>*)AlignToCacheLine((nuint)memory);
        THash.InitialState.AsSpan().CopyTo(new(work + Context, 8));
        block.CopyTo(new(work + Block, block.Length));
        UpperHalves.Clear();
        _transform(work + Context, work + Block);
        new Span<byte>(work + Context, 8 * sizeof(TWord)).CopyTo(state);
        Wipe(work, 1);
    }

    // An iteration on zeros overwrites what the real ones left in registers and in libcrypto's stack frame.
    private void Wipe(Vector128<byte>* all, int chains)
    {
        CryptographicOperations.ZeroMemory(new(all, chains * Size * 16));
        Iterate(all, 1, 1);
    }

    // U = HMAC(P, U); T ^= U. Two compressions an iteration, as the key blocks' states are kept.
    [MethodImpl(MethodImplOptions.AggressiveOptimization | MethodImplOptions.NoInlining)]
    private void Iterate(Vector128<byte>* all, int chains, int iterations)
    {
        // Nothing below may use a vector wider than 128 bits.
        UpperHalves.Clear();
        var compress = _transform;
        var end = all + (chains * Size);
        for (; iterations > 0; iterations--)
        {
            for (var work = all; work < end; work += Size)
            {
                Restore(work, work + Inner);
                compress(work + Context, work + Block);
                StateToBlock(work);
            }

            for (var work = all; work < end; work += Size)
            {
                Restore(work, work + Outer);
                compress(work + Context, work + Block);
                StateToBlock(work);
                for (var i = 0; i < (THash.DigestBytes + 15) / 16; i++)
                    work[Sum + i] ^= work[Block + i];
            }
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static void Restore(Vector128<byte>* work, Vector128<byte>* state)
    {
        for (var i = 0; i < sizeof(TWord) / 2; i++)
            work[Context + i] = state[i];
    }

    // Each load has the width of the store that libcrypto made, and each store the width of the load that it will make.
    // A mismatch would stall the CPU's store forwarding, twice an iteration.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static void StateToBlock(Vector128<byte>* work)
    {
        var words = (TWord*)(work + Context);
        for (var i = 0; i < THash.DigestBytes / 16; i++)
        {
            work[Block + i] = ToBigEndian(
                sizeof(TWord) == 4
                    ? work[Context + i]
                    : Vector128.Create(((ulong*)words)[2 * i], ((ulong*)words)[(2 * i) + 1]).AsByte()
            );
        }

        // SHA-1's fifth word shares its piece with the first byte of the padding.
        if (typeof(THash) == typeof(Sha1))
        {
            work[Block + 1] =
                ToBigEndian(Vector128.CreateScalar(((uint*)words)[4]).AsByte())
                | Vector128.Create(0u, 0x80, 0, 0).AsByte();
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static Vector128<byte> ToBigEndian(Vector128<byte> words) =>
        sizeof(TWord) == 4
            ? Vector128.Shuffle(words, Vector128.Create((byte)3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12))
            : Vector128.Shuffle(words, Vector128.Create((byte)7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8));
}

using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;
using System.Security.Cryptography;
using TokenSigningBench.Pbkdf2.Hashes;

namespace TokenSigningBench.Pbkdf2.Native;

/// <summary>
/// Runs chains over <c>SHAnnn_Transform(context, block)</c>, which reaches the SHA extensions that .NET does not expose.
/// A context begins with the hash's state words (openssl/sha.h), and the function uses nothing else of it.
/// With those extensions a compression mostly waits on itself, so the CPU overlaps the calls of chains that take turns.
/// </summary>
internal sealed unsafe class LibCryptoKernel<THash, TWord>(nint transform, int lanes)
    : ChainKernel(Pbkdf2Path.LibCrypto, THash.Name, THash.DigestBytes, lanes)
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
    private readonly delegate* unmanaged[SuppressGCTransition]<void*, void*, void> _transform = (delegate* unmanaged[SuppressGCTransition]<
        void*,
        void*,
        void>)transform;

    public override bool IsAccelerated => Vector128.IsHardwareAccelerated;

    protected override void Run<TBatch>(TBatch batch, scoped ReadOnlySpan<Chain> chains)
    {
        var memory = stackalloc byte[(chains.Length * Size * 16) + CacheLine];
        var all = (Vector128<byte>*)AlignToCacheLine((nuint)memory);
        try
        {
            for (var lane = 0; lane < chains.Length; lane++)
                Start(batch[chains[lane].Request], chains[lane].Block, all + (lane * Size));

            // The shortest chain is last, and drops out when it is done.
            for (int lane = chains.Length - 1, done = 1; lane >= 0; lane--)
            {
                var derivation = batch[chains[lane].Request];
                Iterate(all, lane + 1, derivation.Iterations - done);
                done = derivation.Iterations;
                var destination = derivation.Block(chains[lane].Block, DigestBytes);
                new Span<byte>(all + (lane * Size) + Sum, destination.Length).CopyTo(destination);
            }
        }
        finally
        {
            CryptographicOperations.ZeroMemory(new(all, chains.Length * Size * 16));

            // An iteration on zeros overwrites what the real ones left in registers and in libcrypto's stack frame.
            Iterate(all, 1, 1);
        }
    }

    private void Start(Derivation derivation, int outputBlock, Vector128<byte>* work)
    {
        var block = new Span<byte>(work + Block, 16 * sizeof(TWord));
        AbsorbKey(derivation.Password, Hmac.InnerPad, block, work, work + Inner);
        AbsorbKey(derivation.Password, Hmac.OuterPad, block, work, work + Outer);
        Hmac.FirstMessage(Hash, derivation, outputBlock, block);
        block[..DigestBytes].CopyTo(new(work + Sum, DigestBytes));
    }

    private void AbsorbKey(ReadOnlySpan<byte> password, byte pad, Span<byte> block, Vector128<byte>* work, Vector128<byte>* state)
    {
        Hmac.PadKey(Hash, password, pad, block);
        THash.InitialState.CopyTo(new(work + Context, 8));
        _transform(work + Context, work + Block);
        new Span<TWord>(work + Context, 8).CopyTo(new(state, 8));
    }

    // U = HMAC(P, U); T ^= U. Two compressions an iteration, as the key blocks' states are kept.
    [MethodImpl(MethodImplOptions.AggressiveOptimization | MethodImplOptions.NoInlining)]
    private void Iterate(Vector128<byte>* all, int chains, int iterations)
    {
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
                sizeof(TWord) == 4 ? work[Context + i] : Vector128.Create(((ulong*)words)[2 * i], ((ulong*)words)[(2 * i) + 1]).AsByte()
            );
        }

        // SHA-1's fifth word shares its piece with the first byte of the padding.
        if (typeof(THash) == typeof(Sha1))
            work[Block + 1] = ToBigEndian(Vector128.CreateScalar(((uint*)words)[4]).AsByte()) | Vector128.Create(0u, 0x80, 0, 0).AsByte();
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static Vector128<byte> ToBigEndian(Vector128<byte> words) =>
        sizeof(TWord) == 4
            ? Vector128.Shuffle(words, Vector128.Create((byte)3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12))
            : Vector128.Shuffle(words, Vector128.Create((byte)7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8));
}

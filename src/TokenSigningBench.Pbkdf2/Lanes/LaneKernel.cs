using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Security.Cryptography;
using TokenSigningBench.Pbkdf2.Hashes;

namespace TokenSigningBench.Pbkdf2.Lanes;

/// <summary>
/// Runs one chain in each lane of a vector. Word i of every chain lies in vector i, so no lane ever meets another.
/// </summary>
internal sealed unsafe class LaneKernel<THash, TWord, TVector, TOps>(Pbkdf2Path path)
    : ChainKernel(path, THash.Name, THash.DigestBytes, 16 * sizeof(TWord), sizeof(TVector) / sizeof(TWord))
    where THash : struct, IHash<TWord>
    where TWord : unmanaged, IBinaryInteger<TWord>
    where TVector : unmanaged
    where TOps : struct, IOps<TVector>
{
    // The workspace, in vectors: the states after the two key blocks, a compression's result, the running XOR, the
    // schedule, and the round constants, spread over the lanes once because a broadcast in each round would take a
    // shift unit.
    private const int Inner = 0,
        Outer = 8,
        Result = 16,
        Sum = 24,
        Schedule = 32,
        Constants = Schedule + 80,
        Size = Constants + 80;

    public override bool IsAccelerated => TOps.IsAccelerated;

    public override void Advance(Span<Chain> chains, int iterations)
    {
        var memory = stackalloc byte[(Size * sizeof(TVector)) + CacheLine];
        var work = (TVector*)AlignToCacheLine((nuint)memory);
        Span<byte> block = stackalloc byte[16 * sizeof(TWord)];
        try
        {
            Broadcast(THash.RoundConstants.AsSpan(), work + Constants);
            for (var lane = 0; lane < chains.Length; lane++)
            {
                WriteState(chains[lane].Inner, work + Inner, lane);
                WriteState(chains[lane].Outer, work + Outer, lane);
                WriteLane(chains[lane].Sum[..THash.DigestBytes], work + Sum, lane);
                Hmac.PadDigest(chains[lane].Last[..THash.DigestBytes], block);
                WriteLane(block, work + Schedule, lane);
            }

            Iterate(work, iterations);
            for (var lane = 0; lane < chains.Length; lane++)
            {
                ReadLane(work + Schedule, lane, chains[lane].Last[..THash.DigestBytes]);
                ReadLane(work + Sum, lane, chains[lane].Sum[..THash.DigestBytes]);
            }
        }
        finally
        {
            CryptographicOperations.ZeroMemory(block);
            Wipe(work);
        }
    }

    protected override void Absorb(ReadOnlySpan<byte> block, Span<byte> state)
    {
        var memory = stackalloc byte[(Size * sizeof(TVector)) + CacheLine];
        var work = (TVector*)AlignToCacheLine((nuint)memory);
        Broadcast(THash.RoundConstants.AsSpan(), work + Constants);
        Broadcast(THash.InitialState.AsSpan(), work + Inner);
        WriteLane(block, work + Schedule, 0);
        Compress(work + Inner, work, work + Result);
        for (var i = 0; i < THash.InitialState.Length; i++)
            MemoryMarshal.Cast<byte, TWord>(state)[i] = *(TWord*)(work + Result + i);
        Wipe(work);
    }

    // An iteration on zeros overwrites what the real ones left in registers and in the JIT's spill slots.
    private static void Wipe(TVector* work)
    {
        CryptographicOperations.ZeroMemory(new(work, Size * sizeof(TVector)));
        Iterate(work, 1);
    }

    // U = HMAC(P, U); T ^= U. Two compressions an iteration, as the key blocks' states are kept.
    [MethodImpl(MethodImplOptions.AggressiveOptimization | MethodImplOptions.NoInlining)]
    private static void Iterate(TVector* work, int iterations)
    {
        var digestWords = THash.DigestBytes / sizeof(TWord);
        for (; iterations > 0; iterations--)
        {
            Compress(work + Inner, work, work + Result);
            for (var i = 0; i < digestWords; i++)
                work[Schedule + i] = work[Result + i];

            Compress(work + Outer, work, work + Result);
            for (var i = 0; i < digestWords; i++)
                work[Sum + i] = TOps.Xor(work[Sum + i], work[Schedule + i] = work[Result + i]);
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static void Compress(TVector* state, TVector* work, TVector* result)
    {
        if (typeof(THash) == typeof(Sha1))
            Sha1Rounds<TVector, TOps>.Compress(state, work + Schedule, work + Constants, result);
        else
            Sha2Rounds<TWord, TVector, TOps>.Compress(state, work + Schedule, work + Constants, result);
    }

    private static void Broadcast(ReadOnlySpan<TWord> words, TVector* vectors)
    {
        for (var i = 0; i < words.Length; i++)
            new Span<TWord>(vectors + i, sizeof(TVector) / sizeof(TWord)).Fill(words[i]);
    }

    private static void WriteState(ReadOnlySpan<byte> state, TVector* vectors, int lane)
    {
        var words = MemoryMarshal.Cast<byte, TWord>(state);
        for (var i = 0; i < THash.InitialState.Length; i++)
            ((TWord*)(vectors + i))[lane] = words[i];
    }

    private static void WriteLane(ReadOnlySpan<byte> bytes, TVector* vectors, int lane)
    {
        for (var i = 0; i < bytes.Length / sizeof(TWord); i++)
        {
            ((TWord*)(vectors + i))[lane] = TWord.ReadBigEndian(
                bytes.Slice(i * sizeof(TWord), sizeof(TWord)),
                isUnsigned: true
            );
        }
    }

    private static void ReadLane(TVector* vectors, int lane, Span<byte> bytes)
    {
        for (var i = 0; i < bytes.Length / sizeof(TWord); i++)
            ((TWord*)(vectors + i))[lane].TryWriteBigEndian(bytes[(i * sizeof(TWord))..], out _);
    }
}

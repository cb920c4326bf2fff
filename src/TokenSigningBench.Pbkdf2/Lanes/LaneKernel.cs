using System.Numerics;
using System.Runtime.CompilerServices;
using System.Security.Cryptography;
using TokenSigningBench.Pbkdf2.Hashes;

namespace TokenSigningBench.Pbkdf2.Lanes;

/// <summary>Runs one chain in each lane of a vector. Word i of every chain lies in vector i, so no lane ever meets another.</summary>
internal sealed unsafe class LaneKernel<THash, TWord, TVector, TOps>(Pbkdf2Path path)
    : ChainKernel(path, THash.Name, THash.DigestBytes, sizeof(TVector) / sizeof(TWord))
    where THash : struct, IHash<TWord>
    where TWord : unmanaged, IBinaryInteger<TWord>
    where TVector : unmanaged
    where TOps : struct, IOps<TVector>
{
    // The workspace, in vectors: the states after the two key blocks, a compression's result, the running XOR, the schedule,
    // and the round constants, spread over the lanes once because a broadcast in each round would take a shift unit.
    private const int Inner = 0,
        Outer = 8,
        Result = 16,
        Sum = 24,
        Schedule = 32,
        Constants = Schedule + 80,
        Size = Constants + 80;

    public override bool IsAccelerated => TOps.IsAccelerated;

    protected override void Run<TBatch>(TBatch batch, scoped ReadOnlySpan<Chain> chains)
    {
        var memory = stackalloc byte[(Size * sizeof(TVector)) + CacheLine];
        var work = (TVector*)AlignToCacheLine((nuint)memory);
        Span<byte> block = stackalloc byte[16 * sizeof(TWord)];
        try
        {
            Broadcast(THash.RoundConstants, work + Constants);
            AbsorbKeys(batch, chains, Hmac.InnerPad, block, work, work + Inner);
            AbsorbKeys(batch, chains, Hmac.OuterPad, block, work, work + Outer);
            for (var lane = 0; lane < chains.Length; lane++)
            {
                Hmac.FirstMessage(THash.Name, batch[chains[lane].Request], chains[lane].Block, block);
                WriteLane(block, work + Schedule, lane);
            }

            new Span<TVector>(work + Schedule, 8).CopyTo(new(work + Sum, 8));

            // The shortest chain is last. A finished lane is read out, and what it computes after that is ignored.
            for (int lane = chains.Length - 1, done = 1; lane >= 0; lane--)
            {
                var derivation = batch[chains[lane].Request];
                Iterate(work, derivation.Iterations - done);
                done = derivation.Iterations;
                ReadLane(work + Sum, lane, block[..THash.DigestBytes]);
                var destination = derivation.Block(chains[lane].Block, THash.DigestBytes);
                block[..destination.Length].CopyTo(destination);
            }
        }
        finally
        {
            CryptographicOperations.ZeroMemory(block);
            CryptographicOperations.ZeroMemory(new(work, Size * sizeof(TVector)));

            // An iteration on zeros overwrites what the real ones left in registers and in the JIT's spill slots.
            Iterate(work, 1);
        }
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

    private static void AbsorbKeys<TBatch>(
        TBatch batch,
        scoped ReadOnlySpan<Chain> chains,
        byte pad,
        scoped Span<byte> block,
        TVector* work,
        TVector* state
    )
        where TBatch : IBatch, allows ref struct
    {
        for (var lane = 0; lane < chains.Length; lane++)
        {
            Hmac.PadKey(THash.Name, batch[chains[lane].Request].Password, pad, block);
            WriteLane(block, work + Schedule, lane);
        }

        Broadcast(THash.InitialState, state);
        Compress(state, work, state);
    }

    private static void Broadcast(ReadOnlySpan<TWord> words, TVector* vectors)
    {
        for (var i = 0; i < words.Length; i++)
            new Span<TWord>(vectors + i, sizeof(TVector) / sizeof(TWord)).Fill(words[i]);
    }

    private static void WriteLane(ReadOnlySpan<byte> bytes, TVector* vectors, int lane)
    {
        for (var i = 0; i < bytes.Length / sizeof(TWord); i++)
            ((TWord*)(vectors + i))[lane] = TWord.ReadBigEndian(bytes.Slice(i * sizeof(TWord), sizeof(TWord)), isUnsigned: true);
    }

    private static void ReadLane(TVector* vectors, int lane, Span<byte> bytes)
    {
        for (var i = 0; i < bytes.Length / sizeof(TWord); i++)
            ((TWord*)(vectors + i))[lane].TryWriteBigEndian(bytes[(i * sizeof(TWord))..], out _);
    }
}

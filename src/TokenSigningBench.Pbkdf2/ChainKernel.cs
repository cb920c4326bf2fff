using System.Runtime.InteropServices;
using System.Security.Cryptography;

namespace TokenSigningBench.Pbkdf2;

/// <summary>A kernel that splits derivations into their chains, and runs as many at a time as it has lanes.</summary>
internal abstract class ChainKernel(Pbkdf2Path path, HashAlgorithmName hash, int digestBytes, int blockBytes, int lanes)
    : Kernel(path, hash, digestBytes, lanes)
{
    protected const int CacheLine = 64;

    public static void Wipe(Span<Chain> chains) => CryptographicOperations.ZeroMemory(MemoryMarshal.AsBytes(chains));

    public sealed override void Derive(Batch batch, scoped ReadOnlySpan<int> requests)
    {
        Span<Place> places = stackalloc Place[Lanes];
        var count = 0;
        foreach (var request in requests)
        {
            for (var block = 0; block < batch[request].Blocks(DigestBytes); block++)
            {
                places[count++] = new(request, block);
                if (count == Lanes)
                {
                    Run(batch, places);
                    count = 0;
                }
            }
        }

        if (count > 0)
            Run(batch, places[..count]);
    }

    /// <summary>Makes the chain of one block of output, with its first iteration done.</summary>
    public void Start(ReadOnlySpan<byte> password, ReadOnlySpan<byte> salt, int outputBlock, ref Chain chain)
    {
        Span<byte> block = stackalloc byte[blockBytes];
        try
        {
            Hmac.PadKey(Hash, password, Hmac.InnerPad, block);
            Absorb(block, chain.Inner);
            Hmac.PadKey(Hash, password, Hmac.OuterPad, block);
            Absorb(block, chain.Outer);
            Hmac.First(Hash, password, salt, outputBlock, chain.Last);
            chain.Sum = chain.Last;
        }
        finally
        {
            CryptographicOperations.ZeroMemory(block);
        }
    }

    /// <summary>Runs more iterations of each chain, and keeps nothing of them.</summary>
    /// <param name="chains">At most one for each lane.</param>
    public abstract void Advance(Span<Chain> chains, int iterations);

    protected static nuint AlignToCacheLine(nuint address) => (address + CacheLine - 1) & ~(nuint)(CacheLine - 1);

    /// <summary>Gives the hash's state words after one block.</summary>
    protected abstract void Absorb(ReadOnlySpan<byte> block, Span<byte> state);

    /// <param name="places">At most one for each lane, in descending order of iterations.</param>
    private void Run(Batch batch, scoped ReadOnlySpan<Place> places)
    {
        Span<Chain> chains = stackalloc Chain[places.Length];
        try
        {
            for (var lane = 0; lane < places.Length; lane++)
            {
                var derivation = batch[places[lane].Request];
                Start(derivation.Password, derivation.Salt, places[lane].Block, ref chains[lane]);
            }

            // The shortest chain is last, and drops out when it is done.
            var done = 1;
            for (var lane = places.Length - 1; lane >= 0; lane--)
            {
                var derivation = batch[places[lane].Request];
                if (derivation.Iterations > done)
                    Advance(chains[..(lane + 1)], derivation.Iterations - done);
                done = derivation.Iterations;
                var destination = derivation.Block(places[lane].Block, DigestBytes);
                chains[lane].Sum[..destination.Length].CopyTo(destination);
            }
        }
        finally
        {
            Wipe(chains);
        }
    }

    /// <summary>Where a chain's result belongs.</summary>
    private readonly record struct Place(int Request, int Block);
}

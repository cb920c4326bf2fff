using System.Security.Cryptography;

namespace TokenSigningBench.Pbkdf2;

/// <summary>A kernel that splits derivations into their chains, and runs as many at a time as it has lanes.</summary>
internal abstract class ChainKernel(Pbkdf2Path path, HashAlgorithmName hash, int digestBytes, int lanes)
    : Kernel(path, hash, digestBytes, lanes)
{
    protected const int CacheLine = 64;

    public sealed override void Derive<TBatch>(TBatch batch, scoped ReadOnlySpan<int> requests)
    {
        Span<Chain> chains = stackalloc Chain[Lanes];
        var count = 0;
        foreach (var request in requests)
        {
            for (var block = 0; block < batch[request].Blocks(DigestBytes); block++)
            {
                chains[count++] = new(request, block);
                if (count == Lanes)
                {
                    Run(batch, chains);
                    count = 0;
                }
            }
        }

        if (count > 0)
            Run(batch, chains[..count]);
    }

    protected static nuint AlignToCacheLine(nuint address) => (address + CacheLine - 1) & ~(nuint)(CacheLine - 1);

    /// <param name="chains">At most one for each lane, in descending order of iterations.</param>
    protected abstract void Run<TBatch>(TBatch batch, scoped ReadOnlySpan<Chain> chains)
        where TBatch : IBatch, allows ref struct;
}

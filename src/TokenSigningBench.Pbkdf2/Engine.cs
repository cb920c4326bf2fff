using System.Buffers;
using System.Security.Cryptography;
using TokenSigningBench.Pbkdf2.Hashes;

namespace TokenSigningBench.Pbkdf2;

/// <summary>Shares a batch out among the kernels of one hash, so that it takes the least time.</summary>
internal sealed class Engine(Kernels kernels, Func<Kernel, double> cost)
{
    // Starting a chain costs about as much as a few of the framework's iterations, and reads the inputs once more.
    private const int FewestIterations = 32;
    private const int StackRequests = 64;

    private static readonly Engine ForSha1 = WithTrial(Kernels.For<Sha1, uint>());
    private static readonly Engine ForSha256 = WithTrial(Kernels.For<Sha256, uint>());
    private static readonly Engine ForSha384 = WithTrial(Kernels.For<Sha384, ulong>());
    private static readonly Engine ForSha512 = WithTrial(Kernels.For<Sha512, ulong>());

    public Kernels Kernels => kernels;

    /// <summary>Tests clear this, to send even the shortest derivation down the path that they force.</summary>
    public bool SkipsShortWork { get; init; } = true;

    public static Engine? For(HashAlgorithmName hash) =>
        hash.Name switch
        {
            "SHA1" => ForSha1,
            "SHA256" => ForSha256,
            "SHA384" => ForSha384,
            "SHA512" => ForSha512,
            _ => null,
        };

    public Pbkdf2Path PathFor(int blocks)
    {
        // No kernel is wider than 16 lanes, so more blocks than that choose alike.
        var requests = new Pbkdf2Request[Math.Min(blocks, Kernel.MostLanes)];
        Array.Fill(requests, new(default, default, 1, new byte[1]));
        return Choose(new RequestBatch(requests), [.. Enumerable.Range(0, requests.Length)]).Kernel.Path;
    }

    public void Derive<TBatch>(TBatch batch)
        where TBatch : IBatch, allows ref struct
    {
        var rented = batch.Count > StackRequests ? ArrayPool<int>.Shared.Rent(2 * batch.Count) : null;
        var scratch = rented is null ? stackalloc int[2 * StackRequests] : rented;
        var count = 0;
        for (var i = 0; i < batch.Count; i++)
        {
            if (BelongsToFramework(batch[i]))
                kernels.Framework.Derive(batch, [i]);
            else
                (scratch[count], scratch[batch.Count + count++]) = (i, -batch[i].Iterations);
        }

        // Longest first: neighbours then have like counts, and few lanes idle while others finish.
        var order = scratch[..count];
        scratch.Slice(batch.Count, count).Sort(order);
        while (!order.IsEmpty)
        {
            var (kernel, taken) = Choose(batch, order);
            kernel.Derive(batch, order[..taken]);
            order = order[taken..];
        }

        if (rented is not null)
            ArrayPool<int>.Shared.Return(rented);
    }

    private static Engine WithTrial(Kernels kernels) => new(kernels, new KernelTrial(kernels).Cost);

    // The framework copies its inputs first, so it alone can derive into the memory that they are in.
    private bool BelongsToFramework(Derivation derivation) =>
        derivation.Destination.IsEmpty
        || derivation.Destination.Overlaps(derivation.Password)
        || derivation.Destination.Overlaps(derivation.Salt)
        || (
            SkipsShortWork && derivation.Iterations < FewestIterations + (((long)derivation.Password.Length + derivation.Salt.Length) / 16)
        );

    /// <summary>Picks the kernel with the least time per useful iteration for the first request and those that fit beside it.</summary>
    private (Kernel Kernel, int Taken) Choose<TBatch>(TBatch batch, scoped ReadOnlySpan<int> order)
        where TBatch : IBatch, allows ref struct
    {
        var first = batch[order[0]];
        var firstBlocks = first.Blocks(kernels.DigestBytes);
        var best = (Kernel: kernels.Framework, Taken: 1, Cost: cost(kernels.Framework));
        foreach (var kernel in kernels.Fast)
        {
            // One chain cannot gain from lanes, so a plain login never pays for trying them.
            if (SkipsShortWork && kernel.Lanes > 1 && firstBlocks == 1 && order.Length == 1)
                continue;

            var passes = (firstBlocks + kernel.Lanes - 1) / kernel.Lanes;
            var (free, taken, useful) = (passes * kernel.Lanes, 0, 0.0);
            for (; taken < order.Length && batch[order[taken]].Blocks(kernels.DigestBytes) is var blocks && blocks <= free; taken++)
            {
                free -= blocks;
                useful += (double)blocks * batch[order[taken]].Iterations;
            }

            var perIteration = cost(kernel) * passes * first.Iterations / useful;
            if (perIteration < best.Cost)
                best = (kernel, taken, perIteration);
        }

        // A kernel's first trial may just have failed.
        return Fallback.Reason is null || !SkipsShortWork ? (best.Kernel, best.Taken) : (kernels.Framework, 1);
    }
}

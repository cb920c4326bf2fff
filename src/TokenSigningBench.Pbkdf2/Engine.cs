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

    // A wider kernel that is about as quick wins, as its spare lanes save another core's work.
    private const double WidthAllowance = 1.05;

    private static readonly Lazy<Engine?> ForSha1 = new(() => WithTrial(Kernels.For<Sha1, uint>));
    private static readonly Lazy<Engine?> ForSha256 = new(() => WithTrial(Kernels.For<Sha256, uint>));
    private static readonly Lazy<Engine?> ForSha384 = new(() => WithTrial(Kernels.For<Sha384, ulong>));
    private static readonly Lazy<Engine?> ForSha512 = new(() => WithTrial(Kernels.For<Sha512, ulong>));

    public Kernels Kernels => kernels;

    /// <summary>Tests clear this, to send even the shortest derivation down the path that they force.</summary>
    public bool SkipsShortWork { get; init; } = true;

    public static Engine? For(HashAlgorithmName hash) =>
        hash.Name switch
        {
            "SHA1" => ForSha1.Value,
            "SHA256" => ForSha256.Value,
            "SHA384" => ForSha384.Value,
            "SHA512" => ForSha512.Value,
            _ => null,
        };

    public Pbkdf2Path PathFor(int blocks)
    {
        // No kernel is wider than 16 lanes, so more blocks than that choose alike.
        var requests = new Pbkdf2Request[Math.Min(blocks, Kernel.MostLanes)];
        Array.Fill(requests, new(default, default, 1, new byte[1]));
        return Choose(new Batch(requests), [.. Enumerable.Range(0, requests.Length)]).Kernel.Path;
    }

    public void Derive(Batch batch)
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

    /// <summary>The kernel that takes a number of chains through an iteration soonest.</summary>
    /// <param name="mayUseFramework">The framework cannot take over a chain that is under way.</param>
    public Kernel Quickest(int chains, bool mayUseFramework)
    {
        var best = kernels.Framework;
        var least = mayUseFramework ? cost(best) : double.PositiveInfinity;
        foreach (var kernel in kernels.Fast)
        {
            // As in Choose, a lone chain never pays for trying lanes, unless nothing else can carry it on.
            if (SkipsShortWork && kernel.Lanes > 1 && chains == 1 && double.IsFinite(least))
                continue;

            var each = cost(kernel) / Math.Min(chains, kernel.Lanes);
            if (each < least * (kernel.Lanes > best.Lanes && best != kernels.Framework ? WidthAllowance : 1))
                (best, least) = (kernel, each);
        }

        return Fallback.Reason is null || !SkipsShortWork ? best : kernels.Framework;
    }

    private static Engine? WithTrial(Func<Kernels> find)
    {
        try
        {
            var kernels = find();
            return new(kernels, new KernelTrial(kernels, Fallback.Trip).Cost);
        }
        catch (Exception error)
        {
            Fallback.Trip($"The fast paths could not be set up: {error.Message}");
            return null;
        }
    }

    // The framework copies its inputs first, so it alone can derive into the memory that they are in.
    private bool BelongsToFramework(Derivation derivation) =>
        derivation.Destination.IsEmpty
        || derivation.Destination.Overlaps(derivation.Password)
        || derivation.Destination.Overlaps(derivation.Salt)
        || (
            SkipsShortWork
            && derivation.Iterations
                < FewestIterations + (((long)derivation.Password.Length + derivation.Salt.Length) / 16)
        );

    /// <summary>
    /// Picks the kernel with the least time per useful iteration for the first request and those that fit beside it.
    /// </summary>
    private (Kernel Kernel, int Taken) Choose(Batch batch, scoped ReadOnlySpan<int> order)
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
            for (
                ;
                taken < order.Length && batch[order[taken]].Blocks(kernels.DigestBytes) is var blocks && blocks <= free;
                taken++
            )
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

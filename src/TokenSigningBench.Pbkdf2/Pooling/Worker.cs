using System.Security.Cryptography;

namespace TokenSigningBench.Pbkdf2.Pooling;

/// <summary>One of a pool's threads. For each round it picks the kernel that suits the jobs that there are.</summary>
internal sealed class Worker(JobQueue queue, Func<HashAlgorithmName, Engine?> engines, int roundIterations)
{
    // Not the thread pool's: these are busy for as long as a peak lasts, and would starve the requests that feed them.
    public static void Start(JobQueue queue, Func<HashAlgorithmName, Engine?> engines, int roundIterations) =>
        new Thread(new Worker(queue, engines, roundIterations).Run)
        {
            IsBackground = true,
            Name = "PBKDF2 pool",
        }.UnsafeStart();

    private static int RunInFramework(Job[] jobs)
    {
        foreach (var job in jobs)
        {
            try
            {
                job.RunInFramework();
            }
            catch (Exception error)
            {
                job.Fault = error;
            }
        }

        return jobs[0].Iterations;
    }

    private void Run()
    {
        while (queue.Peek(out var share) is { } first)
        {
            // Outside the queue's lock, as the first choice for a hash tries its kernels.
            var kernel = Choose(first, share);
            var lanes = kernel?.Lanes ?? 1;
            if (queue.Take(first, lanes) is [_, ..] jobs)
                queue.GiveBack(jobs, lanes, kernel is null ? RunInFramework(jobs) : RunRound(kernel, jobs));
        }
    }

    /// <summary>Null for the framework.</summary>
    private ChainKernel? Choose(Job first, int share)
    {
        try
        {
            // The framework cannot take over a chain, and would keep the thread until a long job is done.
            return engines(first.Hash)?.Quickest(share, mayUseFramework: !first.IsUnderWay && !first.IsLong)
                as ChainKernel;
        }
        catch (Exception error)
        {
            // The framework then gives the answer, or gives the job its own exception.
            Fallback.Report($"The pool could not choose a path: {error.Message}");
            return null;
        }
    }

    /// <returns>The iterations that each job gained.</returns>
    private int RunRound(ChainKernel kernel, Job[] jobs)
    {
        Span<Chain> chains = stackalloc Chain[jobs.Length];
        try
        {
            var iterations = roundIterations;
            for (var lane = 0; lane < jobs.Length; lane++)
            {
                jobs[lane].Prepare(kernel);
                chains[lane] = jobs[lane].Chain;
                iterations = Math.Min(iterations, jobs[lane].Left);
            }

            kernel.Advance(chains, iterations);
            for (var lane = 0; lane < jobs.Length; lane++)
            {
                jobs[lane].Chain = chains[lane];
                jobs[lane].Advanced(iterations, kernel.DigestBytes);
            }

            return iterations;
        }
        catch (Exception error)
        {
            // Whose fault it was is not known, so each starts again alone, and only the one at fault can fail.
            Fallback.Report($"A round of the pool failed on the {kernel.Path} path: {error.Message}");
            return RunInFramework(jobs);
        }
        finally
        {
            ChainKernel.Wipe(chains);
        }
    }
}

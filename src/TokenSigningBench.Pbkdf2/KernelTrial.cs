using System.Diagnostics;
using System.Security.Cryptography;

namespace TokenSigningBench.Pbkdf2;

/// <summary>
/// Checks and times a kernel at its first use. Feature flags cannot say which kernel wins: SHA extensions beat
/// half-empty lanes on one CPU and full ones on another, and the framework's speed depends on the operating system.
/// </summary>
/// <param name="distrust">Is told why a kernel failed its check.</param>
internal sealed class KernelTrial(Kernels kernels, Action<string> distrust)
{
    private const int Iterations = 128;
    private const int Repeats = 12;

    // A tie, or a timing that flattered us, must go to the framework.
    private const double Handicap = 1.1;

    private readonly object _gate = new();

    /// <summary>
    /// The time of one iteration of all lanes, as a multiple of the framework's for one; infinite if the kernel must
    /// not be used.
    /// </summary>
    public double Cost(Kernel kernel)
    {
        if (kernel == kernels.Framework)
            return 1;
        if (kernel.TrialCost == 0)
        {
            lock (_gate)
            {
                if (kernel.TrialCost == 0)
                    Run(withLanes: kernel.Lanes > 1);
            }
        }

        return kernel.TrialCost;
    }

    /// <summary>Whether every lane, each with its own input, gives the answer that the framework gives.</summary>
    public static bool GivesKnownAnswers(Kernel kernel)
    {
        var requests = Requests(kernel, iterations: 3);
        kernel.Derive(new Batch(requests), [.. Enumerable.Range(0, requests.Length)]);
        return requests.All(request =>
            request.Destination.Span.SequenceEqual(
                Rfc2898DeriveBytes.Pbkdf2(
                    request.Password.Span,
                    request.Salt.Span,
                    request.Iterations,
                    kernel.Hash,
                    kernel.DigestBytes
                )
            )
        );
    }

    private void Run(bool withLanes)
    {
        Kernel[] candidates = [.. kernels.Fast.Where(kernel => withLanes || kernel.Lanes == 1)];
        Kernel[] usable = [kernels.Framework, .. candidates.Where(IsUsable)];

        // All take turns, so that a busy moment slows all alike. The difference of two lengths leaves out
        // the start of each chain, which is slow until the JIT has promoted it.
        Func<long>[] timers =
        [
            .. usable.SelectMany(kernel => new[] { Timer(kernel, Iterations + 1), Timer(kernel, 1) }),
        ];
        long[] fastest = [.. timers.Select(timer => timer())];
        for (var i = 0; i < Repeats * timers.Length; i++)
            fastest[i % timers.Length] = Math.Min(fastest[i % timers.Length], timers[i % timers.Length]());

        double Ticks(int index) => Math.Max(1, fastest[2 * index] - fastest[(2 * index) + 1]);
        foreach (var kernel in candidates)
        {
            kernel.TrialCost = Array.IndexOf(usable, kernel) is > 0 and var index
                ? (float)(Handicap * Ticks(index) / Ticks(0))
                : float.PositiveInfinity;
        }
    }

    private bool IsUsable(Kernel kernel)
    {
        if (!kernel.IsAccelerated)
            return false;

        try
        {
            if (GivesKnownAnswers(kernel))
                return true;
            distrust($"The {kernel.Path} path gave a wrong answer for {kernel.Hash.Name}.");
        }
        catch (Exception error) when (error is not OutOfMemoryException)
        {
            distrust($"The {kernel.Path} path failed for {kernel.Hash.Name}: {error.Message}");
        }

        return false;
    }

    private static Func<long> Timer(Kernel kernel, int iterations)
    {
        var requests = Requests(kernel, iterations);
        int[] all = [.. Enumerable.Range(0, requests.Length)];
        return () =>
        {
            var started = Stopwatch.GetTimestamp();
            kernel.Derive(new Batch(requests), all);
            return Stopwatch.GetTimestamp() - started;
        };
    }

    private static Pbkdf2Request[] Requests(Kernel kernel, int iterations) =>
        [
            .. Enumerable
                .Range(0, kernel.Lanes)
                .Select(lane => new Pbkdf2Request(
                    (byte[])[.. "a self-test key"u8, (byte)lane],
                    "a self-test salt"u8.ToArray(),
                    iterations,
                    new byte[kernel.DigestBytes]
                )),
        ];
}

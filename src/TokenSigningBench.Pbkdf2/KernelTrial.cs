using System.Diagnostics;
using System.Security.Cryptography;

namespace TokenSigningBench.Pbkdf2;

/// <summary>
/// Checks and times a kernel at its first use. Feature flags cannot say which kernel wins: SHA extensions beat
/// half-empty lanes on one CPU and full ones on another, and the framework's speed depends on the operating system.
/// </summary>
internal static class KernelTrial
{
    private const int Iterations = 256;
    private const int Repeats = 7;

    // A tie, or a timing that flattered us, must go to the framework.
    private const double Handicap = 1.1;

    private static readonly Lock Gate = new();

    /// <summary>The time of one iteration of all lanes, as a multiple of the framework's for one; infinite if the kernel must not be used.</summary>
    public static double Cost(Kernel kernel)
    {
        if (kernel.TrialCost == 0)
        {
            lock (Gate)
            {
                if (kernel.TrialCost == 0)
                    kernel.TrialCost = Run(kernel);
            }
        }

        return kernel.TrialCost;
    }

    /// <summary>Whether every lane, each with its own input, gives the answer that the framework gives.</summary>
    public static bool GivesKnownAnswers(Kernel kernel)
    {
        var requests = Requests(kernel, iterations: 3);
        kernel.Derive(new RequestBatch(requests), [.. Enumerable.Range(0, requests.Length)]);
        return requests.All(request => request.Destination.Span.SequenceEqual(
            Rfc2898DeriveBytes.Pbkdf2(request.Password.Span, request.Salt.Span, request.Iterations, kernel.Hash, kernel.DigestBytes)));
    }

    private static float Run(Kernel kernel)
    {
        if (kernel.Path == Pbkdf2Path.Framework)
            return 1;
        if (!kernel.IsAccelerated)
            return float.PositiveInfinity;
        if (!GivesKnownAnswers(kernel))
        {
            Fallback.Trip($"The {kernel.Path} path gave a wrong answer for {kernel.Hash.Name}.");
            return float.PositiveInfinity;
        }

        // The difference of two lengths leaves out the start of each chain, which is slow until the JIT has promoted it.
        // The kernel and the framework take turns, so that a busy moment slows both.
        var framework = new FrameworkKernel(kernel.Hash, kernel.DigestBytes);
        Func<long>[] timers = [Timer(kernel, Iterations + 1), Timer(kernel, 1), Timer(framework, Iterations + 1), Timer(framework, 1)];
        long[] fastest = [.. timers.Select(timer => timer())];
        for (var i = 0; i < Repeats * timers.Length; i++)
            fastest[i % timers.Length] = Math.Min(fastest[i % timers.Length], timers[i % timers.Length]());
        return (float)(Handicap * Math.Max(1, fastest[0] - fastest[1]) / Math.Max(1, fastest[2] - fastest[3]));
    }

    private static Func<long> Timer(Kernel kernel, int iterations)
    {
        var requests = Requests(kernel, iterations);
        int[] all = [.. Enumerable.Range(0, requests.Length)];
        return () =>
        {
            var started = Stopwatch.GetTimestamp();
            kernel.Derive(new RequestBatch(requests), all);
            return Stopwatch.GetTimestamp() - started;
        };
    }

    private static Pbkdf2Request[] Requests(Kernel kernel, int iterations) =>
    [
        .. Enumerable.Range(0, kernel.Lanes).Select(lane =>
            new Pbkdf2Request((byte[])[.. "a self-test key"u8, (byte)lane], "a self-test salt"u8.ToArray(), iterations, new byte[kernel.DigestBytes])),
    ];
}

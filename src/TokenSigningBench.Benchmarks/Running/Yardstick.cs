using System.Numerics;
using System.Runtime.CompilerServices;
using TokenSigningBench.Common.Statistics;
using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Benchmarks.Running;

/// <summary>
/// Fixed arithmetic that takes its turn in every round. No library or setting changes it, so between two runs it shows
/// how much the core itself changed: by its clock rate, or by a sibling hyperthread that was busy throughout.
/// </summary>
internal sealed class Yardstick
{
    // A few milliseconds, like a sample.
    private const int Steps = 1_000_000;
    private const int FewestSamples = 20;

    private readonly List<double> _samplesMs = [];
    private ulong _state = 1;

    public double? Ms => _samplesMs.Count < FewestSamples ? null : Math.Round(Sampler.Summarise(_samplesMs).Ms, 5);

    public void Sample()
    {
        var startMs = Clock.ThreadCpu.ReadMs();
        _state = Mix(_state);
        _samplesMs.Add(Clock.ThreadCpu.ReadMs() - startMs);
    }

    // Independent chains of adding, rotating and xoring fill a core's units as a hash does, so a sibling slows it as
    // much.
    [MethodImpl(MethodImplOptions.AggressiveOptimization | MethodImplOptions.NoInlining)]
    private static ulong Mix(ulong seed)
    {
        var (a, b, c, d, e, f) = (seed, seed + 1, seed + 2, seed + 3, seed + 4, seed + 5);
        for (ulong step = 0; step < Steps; step++)
        {
            a = BitOperations.RotateLeft(a + step, 7) ^ seed;
            b = BitOperations.RotateLeft(b + step, 9) ^ seed;
            c = BitOperations.RotateLeft(c + step, 13) ^ seed;
            d = BitOperations.RotateLeft(d + step, 18) ^ seed;
            e = BitOperations.RotateLeft(e + step, 25) ^ seed;
            f = BitOperations.RotateLeft(f + step, 30) ^ seed;
        }

        return a ^ b ^ c ^ d ^ e ^ f;
    }
}

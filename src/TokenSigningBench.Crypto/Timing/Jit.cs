using System.Diagnostics;
using System.Runtime;

namespace TokenSigningBench.Crypto.Timing;

/// <summary>Gets managed code as far optimised as it is in a server that has run for a while.</summary>
public static class Jit
{
    // The runtime counts calls only after a whole pause in which no method was called for the first time, and moves a
    // method up a tier at 30 calls (docs/design/features/tiered-compilation.md in dotnet/runtime).
    private const int CallsToPromote = 35;
    private static readonly double PauseMs = Environment.ProcessorCount == 1 ? 1000 : 100;

    /// <summary>
    /// Repeats a short piece of work until nothing more is compiled: for about a second, or several on one core.
    /// </summary>
    public static void WarmUp(Action work)
    {
        // The limit is for a process in which other threads keep the compiler busy.
        var (quietMs, limitMs) = ((2 * PauseMs) + 150, 3000 + (12 * PauseMs));
        var (total, quiet) = (Stopwatch.StartNew(), Stopwatch.StartNew());
        var compiled = JitInfo.GetCompiledMethodCount();
        var quietCalls = 0;
        while (
            total.ElapsedMilliseconds < limitMs && (quiet.ElapsedMilliseconds < quietMs || quietCalls < CallsToPromote)
        )
        {
            work();
            quietCalls++;
            if (JitInfo.GetCompiledMethodCount() != compiled)
            {
                (compiled, quietCalls) = (JitInfo.GetCompiledMethodCount(), 0);
                quiet.Restart();
            }
        }
    }
}

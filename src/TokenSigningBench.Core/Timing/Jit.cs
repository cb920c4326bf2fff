using System.Diagnostics;
using System.Runtime;

namespace TokenSigningBench.Core.Timing;

/// <summary>Gets managed code as far optimised as it is in a server that has run for a while.</summary>
public static class Jit
{
    // The runtime optimises nothing until a whole pause has passed in which no method was called for the first time
    // (docs/design/features/tiered-compilation.md in dotnet/runtime). It then compiles the busy methods in one burst.
    private static readonly double PauseMs = Environment.ProcessorCount == 1 ? 1000 : 100;

    /// <summary>Repeats a short piece of work until that burst is over: for under a second, or for some seconds on one core.</summary>
    public static void WarmUp(Action work)
    {
        var (clock, compiled) = (Stopwatch.StartNew(), JitInfo.GetCompiledMethodCount());

        // There is no burst if the code was optimised already.
        var endMs = 8 * PauseMs;
        while (clock.ElapsedMilliseconds < Math.Min(endMs, 15 * PauseMs))
        {
            work();
            var count = JitInfo.GetCompiledMethodCount();
            if (count != compiled && clock.ElapsedMilliseconds > PauseMs)
                endMs = clock.ElapsedMilliseconds + PauseMs + 150;
            compiled = count;
        }
    }
}

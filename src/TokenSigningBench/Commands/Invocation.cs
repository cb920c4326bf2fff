using System.CommandLine;

namespace TokenSigningBench.Commands;

/// <summary>Carries Ctrl+C to whatever reads an option's file.</summary>
internal sealed class Invocation(CancellationToken cancellation) : InvocationConfiguration
{
    /// <summary>
    /// Reads on a thread of its own, which is left behind at Ctrl+C: neither a pipe nor a key derivation can be
    /// interrupted.
    /// </summary>
    public static T Interruptibly<T>(ParseResult parsed, Func<CancellationToken, T> read)
    {
        var token = (parsed.InvocationConfiguration as Invocation)?.Cancellation ?? CancellationToken.None;
        return Task
            .Factory.StartNew(() => read(token), token, TaskCreationOptions.LongRunning, TaskScheduler.Default)
            .WaitAsync(token)
            .GetAwaiter()
            .GetResult();
    }

    private CancellationToken Cancellation => cancellation;
}

using System.Collections.Concurrent;

namespace TokenSigningBench.Common.Files;

public static class ReadAheadExtensions
{
    private const int Batch = 500;
    private const int BatchesAhead = 8;

    /// <summary>
    /// Makes the items on another core, a little ahead of their use. PLINQ would keep neither their order nor flat
    /// memory.
    /// </summary>
    public static IEnumerable<T> ReadAhead<T>(this IEnumerable<T> items)
    {
        using var ready = new BlockingCollection<T[]>(BatchesAhead);
        using var stop = new CancellationTokenSource();
        var making = Task.Factory.StartNew(
            () =>
            {
                try
                {
                    foreach (var batch in items.Chunk(Batch))
                        ready.Add(batch, stop.Token);
                }
                finally
                {
                    ready.CompleteAdding();
                }
            },
            TaskCreationOptions.LongRunning
        );
        try
        {
            foreach (var item in ready.GetConsumingEnumerable().SelectMany(batch => batch))
                yield return item;
            making.GetAwaiter().GetResult();
        }
        finally
        {
            stop.Cancel();
            Task.WaitAny(making);
        }
    }
}

using TokenSigningBench.Client;

namespace TokenSigningBench.Diagnostics.Reading.DotNet;

/// <summary>
/// Counts how many requests to an address reach some processes. Behind a load balancer, the rest go to other nodes.
/// </summary>
public static class NodeCheck
{
    public const int Requests = 24;

    /// <summary>Null if a process cannot be watched, and is not the one that listens at the address.</summary>
    public static async Task<int?> CountAsync(
        IReadOnlyList<int> processIds,
        Uri page,
        Func<TimedHttpClient> connect,
        CancellationToken cancellation
    )
    {
        if (
            page.IsLoopback
            && await Listener.FindAsync(page.Port, cancellation) is { } listener
            && processIds.Contains(listener.ProcessId)
        )
        {
            return Requests;
        }

        List<ProcessWatch> watches = [];
        try
        {
            foreach (var id in processIds)
            {
                await using var target = ProcessTarget.ById(id);
                watches.Add(await ProcessWatch.StartAsync(target, new([]), new(new([])), null, cancellation));
            }

            await SendAsync(page, connect, cancellation);
            return (await Task.WhenAll(watches.Select(watch => watch.StopAsync()))).Sum(watched => watched.Ours.Count);
        }
        catch (InputException)
        {
            return null;
        }
        finally
        {
            watches.ForEach(watch => watch.Dispose());
        }
    }

    /// <summary>Each over a connection of its own, as some load balancers choose a node for each.</summary>
    public static async Task SendAsync(Uri page, Func<TimedHttpClient> connect, CancellationToken cancellation)
    {
        for (var count = 0; count < Requests; count++)
        {
            using var http = connect();
            http.TagsRequests = true;
            await http.SendAsync(page, cancellation);
        }
    }
}

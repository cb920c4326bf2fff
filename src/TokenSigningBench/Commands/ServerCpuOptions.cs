using System.CommandLine;
using TokenSigningBench.Capacity.Load;
using TokenSigningBench.Client;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Diagnostics.Reading.DotNet;
using TokenSigningBench.Output;

namespace TokenSigningBench.Commands;

/// <summary>The options that say where a server's CPU time can be read.</summary>
internal sealed class ServerCpuOptions
{
    private readonly Option<string[]> _metrics = new("--metrics")
    {
        Description = "A node's Prometheus page; repeatable (default: the server's /metrics)",
        HelpName = "URL",
    };
    private readonly Option<string[]> _pid = new("--pid")
    {
        Description = "A node's process id on this machine; repeatable",
        HelpName = "ID",
    };

    public IReadOnlyList<Option> All => [_metrics, _pid];

    /// <summary>Refuses one node's CPU time for the logins of several.</summary>
    public static async Task RequireEveryNodeAsync(
        ServerCpu cpu,
        Uri page,
        Func<TimedHttpClient> connect,
        Terminal terminal,
        CancellationToken cancellation
    )
    {
        var reached =
            cpu.ProcessIds.Count > 0
                ? await NodeCheck.CountAsync(cpu.ProcessIds, page, connect, cancellation)
                : await cpu.CountRequestsAsync(() => NodeCheck.SendAsync(page, connect, cancellation), cancellation);
        if (reached is null)
        {
            terminal.Warn(
                "It cannot be seen whether every request reaches the nodes that you named. "
                    + "Behind a load balancer, name them all."
            );
        }
        else if (reached < NodeCheck.Requests)
        {
            throw new InputException(
                $"Only {reached} of {NodeCheck.Requests} requests reached the nodes that you named, "
                    + "so a login would seem cheaper than it is. Give --pid or --metrics for every node, "
                    + "or give one node's own address. A proxy must pass on the traceparent header."
            );
        }
    }

    /// <summary>If none was named, the usual pages are tried. Null if they do not tell.</summary>
    public async Task<ServerCpu?> FindAsync(
        ParseResult parsed,
        TimedHttpClient http,
        Func<TimedHttpClient> connect,
        IReadOnlyList<Uri> usualPages,
        Action<string> progress,
        CancellationToken cancellation
    )
    {
        var pages = (parsed.GetValue(_metrics) ?? [])
            .Distinct()
            .Select(page => Trust.ParseHttp(_metrics.Name, page))
            .ToList();
        var ids = (parsed.GetValue(_pid) ?? [])
            .Select(id => Quantity.Count(_pid.Name, id, 1, int.MaxValue))
            .Distinct()
            .ToList();
        if (pages.Count + ids.Count == 0)
            return await ServerCpu.FindAsync(http, connect, usualPages, progress, cancellation);

        var cpu = new ServerCpu(http, pages, ids);
        return await cpu.ReadMsAsync(cancellation) is not null
            ? cpu
            : throw new InputException(
                "A --pid is not a process that can be read, or a --metrics page has no "
                    + $"{Format.List([.. MetricsPage.CpuNames], "or")}. Name one for each node."
            );
    }
}

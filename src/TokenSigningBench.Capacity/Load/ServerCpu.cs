using System.ComponentModel;
using System.Diagnostics;
using TokenSigningBench.Client;
using TokenSigningBench.Common.Files;
using TokenSigningBench.Crypto.Servers;

namespace TokenSigningBench.Capacity.Load;

/// <summary>The CPU time that a server's nodes have used, from their Prometheus metrics or their process ids.</summary>
public sealed class ServerCpu(TimedHttpClient http, IReadOnlyList<Uri> metrics, IReadOnlyList<int> processIds)
{
    private const int Probes = 12;

    private static readonly TimeSpan ProbeLimit = TimeSpan.FromSeconds(5);

    /// <summary>Where a server's metrics are by default.</summary>
    public static IReadOnlyList<Uri> UsualPages(Uri address, ServerProfile? server)
    {
        var own = new Uri(address, "/metrics");
        return server?.MetricsPort is { } port ? [own, new UriBuilder(own) { Port = port }.Uri] : [own];
    }

    /// <summary>The first of the pages that gives one process's CPU time; null if none does.</summary>
    public static async Task<ServerCpu?> FindAsync(
        TimedHttpClient http,
        Func<TimedHttpClient> connect,
        IReadOnlyList<Uri> pages,
        Action<string> progress,
        CancellationToken cancellation
    )
    {
        foreach (var page in pages)
        {
            progress($"Looking for the server's CPU time at {Trust.Show(page)}");
            if (await IsOneProcessAsync(connect, page, cancellation))
                return new(http, [page], []);
        }

        progress(
            "No page gave one process's CPU time, so it will not be measured. Give --metrics or --pid for each node"
        );
        return null;
    }

    /// <summary>
    /// The cores that its processes may use, by their affinity and their quota. Null where that cannot be seen.
    /// </summary>
    public double? Cores()
    {
        if (metrics.Count > 0 || !(OperatingSystem.IsLinux() || OperatingSystem.IsWindows()))
            return null;

        var total = 0.0;
        foreach (var id in processIds)
        {
            using var process = Process.GetProcessById(id);
            total += Math.Min(
                nint.PopCount(process.ProcessorAffinity),
                CpuGroup.Find(id, ProcFile.Read)?.QuotaCores ?? double.MaxValue
            );
        }

        return total;
    }

    public IReadOnlyList<int> ProcessIds => processIds;

    /// <summary>How long its threads have waited for a core, where Linux tells.</summary>
    public double WaitedMs() => Threads.Sum(thread => ScheduledMs(thread, field: 1));

    /// <summary>The CPU time of each thread with which Java or .NET optimises hot code. They come and go.</summary>
    public Dictionary<string, double> CompilerMs() =>
        Threads
            .Where(thread =>
                ProcFile.Read($"{thread}/comm")?.TrimEnd()
                    is "C1 CompilerThre"
                        or "C2 CompilerThre"
                        or ".NET Tiered Com"
            )
            .ToDictionary(thread => thread, thread => ScheduledMs(thread, field: 0));

    private IEnumerable<string> Threads => processIds.SelectMany(id => ProcFile.List($"/proc/{id}/task"));

    // The kernel's sched-stats.rst: the nanoseconds on a core, and those spent waiting for one.
    private static double ScheduledMs(string thread, int field) =>
        long.TryParse(ProcFile.Read($"{thread}/schedstat")?.Split(' ')[field], out var nanoseconds)
            ? nanoseconds / 1e6
            : 0;

    /// <summary>Null if any node cannot be read: a part of the total would be a wrong number.</summary>
    public async Task<double?> ReadMsAsync(CancellationToken cancellation)
    {
        var total = processIds.Aggregate((double?)0, (sum, id) => sum + ProcessMs(id));
        try
        {
            foreach (var page in metrics)
                total += (await ReadAsync(http, page, cancellation)).CpuMs;
            return total;
        }
        catch (MeasurementException)
        {
            return null;
        }
    }

    /// <summary>
    /// How many requests the metrics pages count meanwhile; null if they count none but our own readings.
    /// </summary>
    public async Task<int?> CountRequestsAsync(Func<Task> send, CancellationToken cancellation)
    {
        async Task<double> CountAsync()
        {
            var total = 0.0;
            foreach (var page in metrics)
                total += (await ReadAsync(http, page, cancellation)).Requests;
            return total;
        }

        var before = await CountAsync();
        await send();

        // OpenTelemetry's exporter keeps a page for 300 ms.
        await Task.Delay(400, cancellation);
        var counted = await CountAsync() - before;
        return counted > metrics.Count ? (int)counted : null;
    }

    /// <summary>Null if the process has ended, or is not ours to read.</summary>
    public static double? ProcessMs(int id)
    {
        try
        {
            using var process = Process.GetProcessById(id);
            return process.TotalProcessorTime.TotalMilliseconds;
        }
        catch (Exception error) when (error is ArgumentException or InvalidOperationException or Win32Exception)
        {
            return null;
        }
    }

    // Behind a load balancer each reading would be another node's. So several connections must agree on which process
    // it is, and since OpenTelemetry need not say, its CPU time must never fall.
    private static async Task<bool> IsOneProcessAsync(
        Func<TimedHttpClient> connect,
        Uri page,
        CancellationToken cancellation
    )
    {
        using var deadline = CancellationTokenSource.CreateLinkedTokenSource(cancellation);
        deadline.CancelAfter(ProbeLimit);
        try
        {
            MetricsPage? last = null;
            for (var probe = 0; probe < Probes; probe++)
            {
                using var fresh = connect();
                var read = await ReadAsync(fresh, page, deadline.Token);
                if (
                    read.CpuMs is null
                    || (last is not null && (read.Identity != last.Identity || read.CpuMs < last.CpuMs))
                )
                {
                    return false;
                }
                last = read;
            }

            return true;
        }
        catch (Exception error)
            when (error is MeasurementException or OperationCanceledException && !cancellation.IsCancellationRequested)
        {
            return false;
        }
    }

    private static async Task<MetricsPage> ReadAsync(TimedHttpClient http, Uri page, CancellationToken cancellation) =>
        MetricsPage.Parse((await http.SendAsync(page, cancellation, accept: "text/plain")).Body);
}

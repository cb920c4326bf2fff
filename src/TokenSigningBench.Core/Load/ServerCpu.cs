using System.Diagnostics;
using System.Globalization;
using System.Text.RegularExpressions;
using TokenSigningBench.Core.Live;

namespace TokenSigningBench.Core.Load;

/// <summary>The CPU time that a server's nodes have used, from their Prometheus metrics or their process ids.</summary>
public sealed partial class ServerCpu(TimedHttpClient http, IReadOnlyList<Uri> metrics, IReadOnlyList<int> processIds)
{
    /// <summary>Checks the named sources, or with none looks at the server's own <c>/metrics</c>. Null if there is no source.</summary>
    public static async Task<ServerCpu?> FindAsync(
        TimedHttpClient http,
        Func<TimedHttpClient> connect,
        Uri server,
        IReadOnlyList<Uri> metrics,
        IReadOnlyList<int> processIds,
        CancellationToken cancellation
    )
    {
        if (metrics.Count + processIds.Count > 0)
        {
            var named = new ServerCpu(http, metrics, processIds);
            return await named.ReadMsAsync(cancellation) is not null
                ? named
                : throw new InputException(
                    "A --pid is not a process that can be read, or a --metrics page has no process_cpu_seconds_total. "
                        + "Name one for each node."
                );
        }

        // Behind a load balancer each reading would be another node's, so several connections must agree on when the process started.
        var own = new Uri(server, "/metrics");
        HashSet<double?> starts = [];
        for (var i = 0; i < 12; i++)
        {
            using var fresh = connect();
            starts.Add(Value((await fresh.SendAsync(own, cancellation, accept: "text/plain")).Body, "process_start_time_seconds"));
        }

        return starts.Count == 1 && starts.Single() is not null ? new(http, [own], []) : null;
    }

    /// <summary>Null if any node cannot be read: a part of the total would be a wrong number.</summary>
    public async Task<double?> ReadMsAsync(CancellationToken cancellation)
    {
        try
        {
            double? total = 0;
            foreach (var id in processIds)
            {
                using var process = Process.GetProcessById(id);
                total += process.TotalProcessorTime.TotalMilliseconds;
            }

            foreach (var page in metrics)
            {
                var body = (await http.SendAsync(page, cancellation, accept: "text/plain")).Body;

                // The second is Micrometer's name, which Keycloak uses.
                total += (Value(body, "process_cpu_seconds_total") * 1000) ?? Value(body, "process_cpu_time_ns_total") / 1e6;
            }

            return total;
        }
        catch (Exception error)
            when (error is MeasurementException or ArgumentException or InvalidOperationException or System.ComponentModel.Win32Exception)
        {
            return null;
        }
    }

    private static double? Value(string page, string name) =>
        Sample().Matches(page).FirstOrDefault(sample => sample.Groups[1].Value == name) is { } found
        && double.TryParse(found.Groups[2].ValueSpan, CultureInfo.InvariantCulture, out var value)
            ? value
            : null;

    [GeneratedRegex(@"^(process_\w+)(?:\{[^\n]*\})? +(\S+)", RegexOptions.Multiline)]
    private static partial Regex Sample();
}

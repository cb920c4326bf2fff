using System.ComponentModel;
using System.Diagnostics;
using System.Globalization;
using System.Text.RegularExpressions;
using TokenSigningBench.Core.Live;

namespace TokenSigningBench.Core.Load;

/// <summary>The CPU time that a server's nodes have used, from their Prometheus metrics or their process ids.</summary>
public sealed partial class ServerCpu(TimedHttpClient http, IReadOnlyList<Uri> metrics, IReadOnlyList<int> processIds)
{
    /// <summary>The server's own <c>/metrics</c>; null if that is missing or is not one process.</summary>
    public static async Task<ServerCpu?> FindAsync(
        TimedHttpClient http,
        Func<TimedHttpClient> connect,
        Uri server,
        CancellationToken cancellation
    )
    {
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
        var total = processIds.Aggregate((double?)0, (sum, id) => sum + ProcessMs(id));
        try
        {
            foreach (var page in metrics)
            {
                var body = (await http.SendAsync(page, cancellation, accept: "text/plain")).Body;

                // The second is Micrometer's name, which Keycloak uses.
                total += (Value(body, "process_cpu_seconds_total") * 1000) ?? Value(body, "process_cpu_time_ns_total") / 1e6;
            }

            return total;
        }
        catch (MeasurementException)
        {
            return null;
        }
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

    private static double? Value(string page, string name) =>
        Sample().Matches(page).FirstOrDefault(sample => sample.Groups[1].Value == name) is { } found
        && double.TryParse(found.Groups[2].ValueSpan, CultureInfo.InvariantCulture, out var value)
            ? value
            : null;

    [GeneratedRegex(@"^(process_\w+)(?:\{[^\n]*\})? +(\S+)", RegexOptions.Multiline)]
    private static partial Regex Sample();
}

using System.Globalization;
using System.Text.RegularExpressions;

namespace TokenSigningBench.Capacity.Load;

/// <summary>What a page in Prometheus's text format says about its process.</summary>
/// <param name="Identity">
/// Differs between processes, where the page tells: the start time, or OpenTelemetry's resource.
/// </param>
public sealed partial record MetricsPage(double? CpuMs, string Identity, double Requests = 0)
{
    // The first that a page has is used, as a page with two of them counts the same time twice.
    private static readonly (string Name, double Ms)[] CpuMetrics =
    [
        ("process_cpu_seconds_total", 1000),
        // OpenTelemetry's runtime and process instrumentation. Each has a series for user time and one for system time.
        ("dotnet_process_cpu_time_seconds_total", 1000),
        ("process_cpu_time_seconds_total", 1000),
        // Micrometer, which Keycloak uses.
        ("process_cpu_time_ns_total", 1e-6),
    ];

    // OpenTelemetry's, prometheus-net's and Micrometer's.
    private static readonly string[] RequestCounts =
    [
        "http_server_request_duration_seconds_count",
        "http_requests_received_total",
        "http_server_requests_seconds_count",
    ];

    public static IEnumerable<string> CpuNames => CpuMetrics.Select(metric => metric.Name);

    public static MetricsPage Parse(string text)
    {
        var samples = Sample().Matches(text).ToLookup(sample => sample.Groups["name"].Value);
        var (name, ms) = CpuMetrics.FirstOrDefault(metric => samples.Contains(metric.Name));
        var cpuMs = name is null ? double.NaN : samples[name].Sum(Value) * ms;
        var identity = samples["process_start_time_seconds"]
            .Concat(samples["target_info"])
            .Select(sample => sample.Value);
        return new(
            double.IsFinite(cpuMs) ? cpuMs : null,
            string.Join('\n', identity),
            RequestCounts.Max(counter => samples[counter].Sum(Value))
        );
    }

    private static double Value(Match sample) =>
        double.TryParse(sample.Groups["value"].ValueSpan, CultureInfo.InvariantCulture, out var value)
            ? value
            : double.NaN;

    [GeneratedRegex(
        @"^(?<name>(?:dotnet_)?process_\w+|target_info|http_\w+_(?:count|total))(?:\{[^\n]*\})? +(?<value>\S+)",
        RegexOptions.Multiline
    )]
    private static partial Regex Sample();
}

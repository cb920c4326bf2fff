using System.Globalization;
using BenchmarkDotNet.Environments;
using BenchmarkDotNet.Exporters;
using BenchmarkDotNet.Exporters.Json;
using BenchmarkDotNet.Loggers;
using BenchmarkDotNet.Reports;
using TokenSigningBench.Common.Files;

namespace TokenSigningBench.Benchmarks.Running;

/// <summary>BenchmarkDotNet's own files in a run's folder.</summary>
public static class BenchmarkDotNetFiles
{
    public const string Log = "benchmarkdotnet.log";
    public const string Markdown = "benchmarkdotnet.md";
    public const string Json = "benchmarkdotnet.json";

    internal static void Export(IReadOnlyList<BenchmarkReport> reports, string folder, TimeSpan elapsed)
    {
        var summary = new Summary(
            nameof(TokenSigningBench),
            [.. reports],
            HostEnvironmentInfo.GetCurrent(),
            folder,
            Log,
            elapsed,
            CultureInfo.InvariantCulture,
            [],
            []
        );
        foreach (var (exporter, name) in new[] { (MarkdownExporter.GitHub, Markdown), (JsonExporter.Full, Json) })
        {
            var text = new AccumulationLogger();
            exporter.ExportToLog(summary, text);
            AtomicFile.Write(Path.Combine(folder, name), text.GetLog());
        }
    }
}

using System.ComponentModel;
using System.Diagnostics;
using System.Globalization;
using System.Text.Json;
using TokenSigningBench.Core.Files;
using TokenSigningBench.Core.Live;
using TokenSigningBench.Core.Runs;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Load;

/// <summary>Runs one step of load in Grafana k6, and reads the server's CPU time at each end of the measured window.</summary>
/// <param name="prometheus">A remote-write address to stream to.</param>
/// <param name="authority">A PEM file of a private CA.</param>
public sealed class K6(ServerCpu? cpu, Uri? prometheus, string? authority)
{
    public const string MainScript = "oidc.js";

    // Set-up may log many users in, and the last requests may each take their whole limit.
    private static readonly TimeSpan Allowance = TimeSpan.FromMinutes(12);

    public static IEnumerable<string> Scripts => [MainScript, "arrivals.js", "session.js"];

    public static string Script(string name)
    {
        using var reader = new StreamReader(typeof(K6).Assembly.GetManifestResourceStream($"k6/{name}")!);
        return reader.ReadToEnd();
    }

    public static void RequireInstalled()
    {
        using var process = Start(new("k6", ["version"]));
        process.WaitForExit();
    }

    public async Task<Measurement> RunAsync(LoadPlan plan, CancellationToken cancellation)
    {
        var folder = Directory.CreateTempSubdirectory("tsb-load-");
        using var deadline = CancellationTokenSource.CreateLinkedTokenSource(cancellation);
        deadline.CancelAfter(TimeSpan.FromMilliseconds(plan.WarmUpMs + plan.DurationMs) + Allowance);
        try
        {
            foreach (var name in Scripts)
                AtomicFile.Write(Path.Combine(folder.FullName, name), Script(name));
            using var process = Start(Describe(plan, folder.FullName));
            try
            {
                return await WatchAsync(process, plan, deadline.Token);
            }
            catch (OperationCanceledException) when (!cancellation.IsCancellationRequested)
            {
                throw new MeasurementException(
                    $"k6 was still running {Allowance.TotalMinutes} minutes after it should have ended, and was stopped."
                );
            }
            finally
            {
                await deadline.CancelAsync();
                process.Kill(entireProcessTree: true);
                await process.WaitForExitAsync(CancellationToken.None);
            }
        }
        finally
        {
            folder.Delete(recursive: true);
        }
    }

    private static Process Start(ProcessStartInfo start)
    {
        (start.RedirectStandardOutput, start.RedirectStandardError) = (true, true);
        try
        {
            return Process.Start(start)!;
        }
        catch (Win32Exception error)
        {
            throw new MeasurementException(
                "k6, which makes the load, is not on the path. "
                    + "Install it with 'brew install k6', 'winget install k6' or 'conda install -c conda-forge k6', "
                    + "or see https://grafana.com/docs/k6/latest/set-up/install-k6/",
                error
            );
        }
    }

    private ProcessStartInfo Describe(LoadPlan plan, string folder)
    {
        // With no address, k6 opens no control port.
        string[] output = prometheus is null ? [] : ["--out", "experimental-prometheus-rw"];
        var start = new ProcessStartInfo(
            "k6",
            [
                "run",
                "--quiet",
                "--no-usage-report",
                "--no-color",
                "--log-format",
                "raw",
                "--address",
                "",
                .. output,
                Path.Combine(folder, MainScript),
            ]
        );

        // The user's own k6 settings could replace the bounded scenario, and a proxy would be timed in place of the server.
        foreach (
            var name in start
                .Environment.Keys.Where(name =>
                    name.StartsWith("TSB_ACCOUNTS_", StringComparison.Ordinal)
                    || name.EndsWith("_proxy", StringComparison.OrdinalIgnoreCase)
                    || (name.StartsWith("K6_", StringComparison.Ordinal) && !name.StartsWith("K6_PROMETHEUS_", StringComparison.Ordinal))
                )
                .ToList()
        )
        {
            start.Environment.Remove(name);
        }

        foreach (var (name, value) in plan.Secrets.Append(new("TSB_CONFIG", plan.Config)))
            start.Environment[name] = value;
        start.Environment["K6_PROMETHEUS_RW_SERVER_URL"] = prometheus?.AbsoluteUri;
        start.Environment["K6_PROMETHEUS_RW_TREND_STATS"] = "p(50),p(95),p(99)";
        if (authority is not null)
            start.Environment["SSL_CERT_FILE"] = authority;
        return start;
    }

    private async Task<Measurement> WatchAsync(Process process, LoadPlan plan, CancellationToken cancellation)
    {
        var summary = process.StandardOutput.ReadToEndAsync(cancellation);
        var (window, firstError, lastLine) = ((Task<(double? ServerCores, double K6Cores)>?)null, (string?)null, "");
        while (await process.StandardError.ReadLineAsync(cancellation) is { } line)
        {
            switch (line.Split(' ', 3))
            {
                case ["TSB", "window", var from]:
                    window = SampleAsync(
                        process,
                        DateTimeOffset.UnixEpoch.AddMilliseconds(double.Parse(from, CultureInfo.InvariantCulture)),
                        plan.DurationMs,
                        cancellation
                    );
                    break;
                case ["TSB", "refused", var index]:
                    throw new RefusedUserException(int.Parse(index, CultureInfo.InvariantCulture));
                case ["TSB", "error", var message]:
                    firstError ??= plan.Login.Quote(message);
                    break;
                default:
                    lastLine = line.StartsWith('\t') || line.Length == 0 ? lastLine : line;
                    break;
            }
        }

        await process.WaitForExitAsync(cancellation);
        cancellation.ThrowIfCancellationRequested();
        return process.ExitCode == 0 && window is not null
            ? Summarise(plan, Provider.ParseJson(await summary), await window, firstError)
            : throw new MeasurementException($"k6 ended with code {process.ExitCode}: {plan.Login.Quote(lastLine)}");
    }

    // Cores in use, and not CPU time, so that a reading which is a little late changes nothing.
    private async Task<(double? ServerCores, double K6Cores)> SampleAsync(
        Process k6,
        DateTimeOffset from,
        double durationMs,
        CancellationToken cancellation
    )
    {
        async Task<(double? ServerMs, double K6Ms, long At)> ReadAsync(DateTimeOffset at)
        {
            await Task.Delay(TimeSpan.FromTicks(Math.Max(0, (at - DateTimeOffset.UtcNow).Ticks)), cancellation);
            k6.Refresh();
            var own = k6.HasExited ? 0 : k6.TotalProcessorTime.TotalMilliseconds;
            return (cpu is null ? null : await cpu.ReadMsAsync(cancellation), own, Stopwatch.GetTimestamp());
        }

        // Just before the end, while k6 is still there to be read.
        var (first, last) = (await ReadAsync(from), await ReadAsync(from.AddMilliseconds(durationMs - 200)));
        var wallMs = Stopwatch.GetElapsedTime(first.At, last.At).TotalMilliseconds;
        return ((last.ServerMs - first.ServerMs) / wallMs, Math.Max(0, last.K6Ms - first.K6Ms) / wallMs);
    }

    private static Measurement Summarise(LoadPlan plan, JsonElement metrics, (double? ServerCores, double K6Cores) used, string? firstError)
    {
        double Value(string metric, string statistic = "count") =>
            metrics.Member(metric).Member(statistic) is { ValueKind: JsonValueKind.Number } number ? number.GetDouble() : 0;
        double Latency(string statistic) => Value("tsb_latency", statistic);

        var (count, seconds) = (Latency("count"), plan.DurationMs / 1000);
        if (count == 0)
        {
            throw new MeasurementException(
                $"No request succeeded at {Format.Trimmed(plan.PerSecond)}/s. {(firstError is null ? "Lengthen --duration, or lower --rate." : $"The first error was {firstError}.")}"
            );
        }

        var throughput = Value("tsb_completed") / seconds;
        var deviation = Math.Sqrt(Math.Max(0, (Value("tsb_latency_squares") / count) - Math.Pow(Latency("avg"), 2)));
        var dropped = Math.Clamp(Math.Round(plan.PerSecond * seconds) - Value("tsb_started"), 0, Value("dropped_iterations"));
        return new()
        {
            Id = Measurement.LoadId(plan.Scenario, plan.PerSecond),
            MeanMs = Latency("avg"),
            MedianMs = Latency("med"),

            // The normal distribution's 99.9% interval.
            ErrorMs = 3.29 * deviation / Math.Sqrt(count),
            StdDevMs = deviation,
            MinMs = Latency("min"),
            MaxMs = Latency("max"),
            Load = new(
                plan.Scenario,
                plan.PerSecond,
                seconds,
                throughput,
                Latency("med"),
                Latency("p(95)"),
                Latency("p(99)"),
                (long)count,
                (long)Value("tsb_errors"),
                (long)dropped,
                used.ServerCores > 0 && throughput > 0 ? 1000 * used.ServerCores / throughput : null,
                used.K6Cores / Environment.ProcessorCount,
                firstError
            ),
        };
    }
}

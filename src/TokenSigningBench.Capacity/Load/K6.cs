using System.Diagnostics;
using System.Text;
using CliWrap;
using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Client;
using TokenSigningBench.Common.Files;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Capacity.Load;

/// <summary>
/// Runs one step of load in Grafana k6, and reads the server's CPU time at each end of the measured window.
/// </summary>
/// <param name="prometheus">A remote-write address to stream to.</param>
/// <param name="authority">A private CA's certificates, in PEM: the only form that k6 reads.</param>
public sealed class K6(Provider? provider, ServerCpu? cpu, Uri? prometheus, string? authority)
{
    public const string MainScript = "oidc.js";
    public const string AuthorityFile = "ca.pem";

    // Set-up may log many users in, and the last requests may each take their whole limit.
    private const int AllowanceMinutes = 12;

    private static readonly Command Program = Cli.Wrap("k6").WithValidation(CommandResultValidation.None);

    public static IEnumerable<string> Scripts => [MainScript, "arrivals.js", "page.js", "session.js", "totp.js"];

    public static void WriteScripts(string folder)
    {
        foreach (var name in Scripts)
        {
            // The project file embeds every script.
            using var reader = new StreamReader(typeof(K6).Assembly.GetManifestResourceStream($"k6/{name}")!);
            AtomicFile.Write(Path.Combine(folder, name), reader.ReadToEnd());
        }
    }

    public static async Task RequireInstalledAsync(CancellationToken cancellation)
    {
        try
        {
            await Program.WithArguments("version").ExecuteAsync(cancellation);
        }
        catch (System.ComponentModel.Win32Exception error)
        {
            throw new MeasurementException(
                "k6, which makes the load, is not on the path. "
                    + "Install it with 'brew install k6', 'winget install k6' or 'conda install -c conda-forge k6', "
                    + "or see https://grafana.com/docs/k6/latest/set-up/install-k6/",
                error
            );
        }
    }

    /// <exception cref="LoadRefusedException">A password was refused.</exception>
    public async Task<Measurement> RunAsync(LoadPlan plan, Action<string> progress, CancellationToken cancellation)
    {
        var folder = Directory.CreateTempSubdirectory("tsb-load-");
        using var deadline = CancellationTokenSource.CreateLinkedTokenSource(cancellation);
        deadline.CancelAfter(
            TimeSpan.FromMilliseconds(plan.WarmUpMs + plan.DurationMs) + TimeSpan.FromMinutes(AllowanceMinutes)
        );
        try
        {
            WriteScripts(folder.FullName);
            if (authority is not null)
                AtomicFile.Write(Path.Combine(folder.FullName, AuthorityFile), authority);
            var summary = new StringBuilder();
            var output = new K6Output(plan, progress);
            var running = (
                Describe(plan, folder.FullName)
                | (PipeTarget.ToStringBuilder(summary), PipeTarget.ToDelegate(output.ReadLog))
            ).ExecuteAsync(deadline.Token);
            var cores = SampleAsync(running.ProcessId, output.WindowStart, plan.DurationMs, deadline.Token);
            var result = await running;
            if (output.Refusal is { } refusal)
                throw refusal;
            if (!result.IsSuccess || !output.WindowStart.IsCompleted)
            {
                throw new MeasurementException(
                    $"k6 ended with code {result.ExitCode}: {plan.Login.Quote(output.LastLine)}"
                );
            }
            return output.Summarise(JsonMembers.ParseOrNothing(summary.ToString()), await cores);
        }
        catch (OperationCanceledException) when (!cancellation.IsCancellationRequested)
        {
            throw new MeasurementException(
                $"k6 was still running {AllowanceMinutes} minutes after it should have ended, and was stopped."
            );
        }
        finally
        {
            // This ends the sampling if k6 failed first.
            await deadline.CancelAsync();
            folder.Delete(recursive: true);
        }
    }

    private Command Describe(LoadPlan plan, string folder)
    {
        // A null value takes a variable out of k6's environment.
        var inherited = Environment.GetEnvironmentVariables().Keys.Cast<string>();
        var variables = inherited.Where(IsWithheld).ToDictionary(name => name, string? (_) => null);
        foreach (var (name, value) in plan.Secrets())
            variables[name] = value;
        variables["TSB_CONFIG"] = plan.Config(provider);
        variables["K6_PROMETHEUS_RW_SERVER_URL"] = prometheus?.AbsoluteUri;
        variables["K6_PROMETHEUS_RW_TREND_STATS"] = "p(50),p(95),p(99)";
        if (authority is not null)
            variables["SSL_CERT_FILE"] = Path.Combine(folder, AuthorityFile);

        // With no address, k6 opens no control port.
        string[] options = ["--quiet", "--no-usage-report", "--no-color", "--log-format", "raw", "--address", ""];
        string[] stream = prometheus is null ? [] : ["--out", "experimental-prometheus-rw"];
        return Program
            .WithArguments(["run", .. options, .. stream, Path.Combine(folder, MainScript)])
            .WithEnvironmentVariables(variables);
    }

    // The user's own k6 settings could replace the bounded scenario, and a proxy would be timed in place of the server.
    private static bool IsWithheld(string name) =>
        name.StartsWith("TSB_ACCOUNTS_", StringComparison.Ordinal)
        || name.EndsWith("_proxy", StringComparison.OrdinalIgnoreCase)
        || (
            name.StartsWith("K6_", StringComparison.Ordinal)
            && !name.StartsWith("K6_PROMETHEUS_", StringComparison.Ordinal)
        );

    private async Task<CoresInUse> SampleAsync(
        int k6Id,
        Task<DateTimeOffset> window,
        double durationMs,
        CancellationToken cancellation
    )
    {
        async Task<Reading> ReadAsync(DateTimeOffset at)
        {
            await Task.Delay(TimeSpan.FromTicks(Math.Max(0, (at - DateTimeOffset.UtcNow).Ticks)), cancellation);
            return new(
                ServerCpu.ProcessMs(k6Id),
                cpu is null ? null : await cpu.ReadMsAsync(cancellation),
                Stopwatch.GetTimestamp()
            );
        }

        var start = await window.WaitAsync(cancellation);
        var first = await ReadAsync(start);

        // Just before the end, while k6 is still there to be read.
        var last = await ReadAsync(start.AddMilliseconds(durationMs - 200));
        var wallMs = Stopwatch.GetElapsedTime(first.Timestamp, last.Timestamp).TotalMilliseconds;
        return new((last.ServerMs - first.ServerMs) / wallMs, Math.Max(0, (last.K6Ms - first.K6Ms) ?? 0) / wallMs);
    }

    private sealed record Reading(double? K6Ms, double? ServerMs, long Timestamp);
}

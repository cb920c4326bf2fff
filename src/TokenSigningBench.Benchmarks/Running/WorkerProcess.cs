using System.Diagnostics;
using System.Globalization;
using TokenSigningBench.Benchmarks.Suites;
using TokenSigningBench.Core;
using TokenSigningBench.Core.Certificates;

namespace TokenSigningBench.Benchmarks.Running;

/// <summary>
/// A child process that runs cases on request, so that they take their turn in the parent's rounds. It first prints its
/// GC mode. Then for each line "id calls" it makes the calls and prints the bytes that they allocated.
/// </summary>
public sealed class WorkerProcess : IDisposable
{
    public const string CommandName = "worker";

    // Not CliWrap: it has no blocking write and read, and its pipes would put thread-pool wake-ups inside the timed call.
    private readonly Process _process;

    public WorkerProcess(IReadOnlyList<string> self, GcMode mode, string certificates)
    {
        var start = new ProcessStartInfo(self[0], [.. self.Skip(1), CommandName, certificates])
        {
            RedirectStandardInput = true,
            RedirectStandardOutput = true,
            RedirectStandardError = true,
            Environment = { ["DOTNET_gcServer"] = mode.Server ? "1" : "0", ["DOTNET_gcConcurrent"] = mode.Concurrent ? "1" : "0" },
        };
        _process = new() { StartInfo = start };
        _process.Start();
        ReportedMode = ReadLine();
    }

    public string ReportedMode { get; }

    /// <summary>The child's side. It ends when its input does, so it cannot outlive the parent.</summary>
    public static void Serve(TextReader input, TextWriter output, string certificates)
    {
        using var fixtures = new Fixtures(new CertificateFolder(certificates, TimeProvider.System));
        var operations = DefaultSuite.Representative.ToDictionary(c => c.Id, c => new Lazy<Operation>(() => c.Prepare(fixtures)));
        output.WriteLine(GcMode.Current);
        while (input.ReadLine()?.Split(' ') is [var id, var calls])
        {
            var invoke = operations[id].Value.Invoke;
            var before = GC.GetAllocatedBytesForCurrentThread();
            for (var left = int.Parse(calls, CultureInfo.InvariantCulture); left > 0; left--)
                invoke();
            output.WriteLine(GC.GetAllocatedBytesForCurrentThread() - before);
        }
    }

    public long Run(string id, int calls)
    {
        _process.StandardInput.WriteLine($"{id} {calls}");
        return long.Parse(ReadLine(), CultureInfo.InvariantCulture);
    }

    public void Dispose()
    {
        _process.Kill();
        _process.WaitForExit();
        _process.Dispose();
    }

    private string ReadLine() =>
        _process.StandardOutput.ReadLine()
        ?? throw new MeasurementException($"The child process ended. {_process.StandardError.ReadToEnd().Trim()}");
}

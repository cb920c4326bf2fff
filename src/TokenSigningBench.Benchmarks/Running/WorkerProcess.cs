using System.Diagnostics;
using System.Globalization;
using TokenSigningBench.Benchmarks.Suites;
using TokenSigningBench.Common.Statistics;
using TokenSigningBench.Crypto.Certificates;
using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Benchmarks.Running;

/// <summary>
/// A child process that runs cases on request, so that they take their turn in the parent's rounds. It first prints its
/// GC mode. Then for each line "id calls" it makes the calls and prints the bytes and the CPU time that they took.
/// </summary>
public sealed class WorkerProcess : IDisposable
{
    public const string CommandName = "worker";

    // Not CliWrap: it has no blocking write and read, and its pipes would put thread-pool wake-ups inside the timed
    // call.
    private readonly Process _process;

    public WorkerProcess(IReadOnlyList<string> self, GcMode mode, string certificates)
    {
        var start = new ProcessStartInfo(self[0], [.. self.Skip(1), CommandName, certificates])
        {
            RedirectStandardInput = true,
            RedirectStandardOutput = true,
            RedirectStandardError = true,
            Environment =
            {
                ["DOTNET_gcServer"] = mode.Server ? "1" : "0",
                ["DOTNET_gcConcurrent"] = mode.Concurrent ? "1" : "0",
            },
        };
        _process = new() { StartInfo = start };
        _process.Start();
        ReportedMode = ReadLine();
    }

    public string ReportedMode { get; }

    /// <summary>The CPU time of all calls so far, on all of the child's threads.</summary>
    public double SpentMs { get; private set; }

    /// <summary>The child's side. It ends when its input does, so it cannot outlive the parent.</summary>
    public static void Serve(TextReader input, TextWriter output, string certificates)
    {
        using var fixtures = new Fixtures(new CertificateFolder(certificates, TimeProvider.System));
        Operation Prepare(Case plain)
        {
            var operation = plain.Prepare(fixtures);
            if (plain.Work.Key is not null)
                Jit.WarmUp(() => operation.Invoke());
            return operation;
        }

        var operations = DefaultSuite.Representative.ToDictionary(
            c => c.Id,
            c => new Lazy<Operation>(() => Prepare(c))
        );
        output.WriteLine(GcMode.Current);
        while (input.ReadLine()?.Split(' ') is [var id, var calls])
        {
            var invoke = operations[id].Value.Invoke;
            var (before, startMs) = (GC.GetAllocatedBytesForCurrentThread(), Clock.ProcessCpu.ReadMs());
            for (var left = int.Parse(calls, CultureInfo.InvariantCulture); left > 0; left--)
                invoke();
            var (bytes, ms) = (GC.GetAllocatedBytesForCurrentThread() - before, Clock.ProcessCpu.ReadMs() - startMs);
            output.WriteLine(FormattableString.Invariant($"{bytes} {ms}"));
        }
    }

    public long Run(string id, int calls)
    {
        _process.StandardInput.WriteLine($"{id} {calls}");
        var reply = ReadLine().Split(' ');
        SpentMs += double.Parse(reply[1], CultureInfo.InvariantCulture);
        return long.Parse(reply[0], CultureInfo.InvariantCulture);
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

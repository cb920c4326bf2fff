using BenchmarkDotNet.Engines;
using BenchmarkDotNet.Loggers;
using BenchmarkDotNet.Toolchains;
using BenchmarkDotNet.Toolchains.InProcess.Emit;
using BenchmarkDotNet.Toolchains.InProcess.Emit.Implementation;
using BenchmarkDotNet.Toolchains.Parameters;
using BenchmarkDotNet.Toolchains.Results;

namespace TokenSigningBench.Benchmarks.Running;

/// <summary>
/// Runs BenchmarkDotNet's in-process code on the calling thread. Its own executor raises the process to high priority,
/// which would starve a live server, and cannot be interrupted.
/// </summary>
internal sealed class SamePriorityExecutor(Action<PreparedCase> starting, CancellationToken cancellation) : IExecutor
{
    private readonly Dictionary<PreparedCase, ExecuteParameters> _built = [];

    /// <summary>
    /// BenchmarkDotNet's call, which is the first round. Its build is kept, so that a later round costs only its
    /// sample.
    /// </summary>
    public ExecuteResult Execute(ExecuteParameters executeParameters)
    {
        var prepared = (PreparedCase)executeParameters.BenchmarkCase.Parameters[nameof(OperationBenchmark.Case)];
        _built[prepared] = executeParameters;
        Sample(prepared, round: 0);
        return prepared.Rounds is [var first]
            ? ToResult(first.Results.GetAllMeasurements())
            : new(foundExecutable: true, exitCode: -1, processId: null, [], [], [], launchIndex: 1);
    }

    public void Sample(PreparedCase prepared, int round)
    {
        if (
            cancellation.IsCancellationRequested
            || prepared.Failure is not null
            || !_built.TryGetValue(prepared, out var built)
        )
        {
            return;
        }

        starting(prepared);
        using var host = new Host(built.Logger, cancellation);
        var assembly = ((InProcessEmitArtifactsPath)built.BuildResult.ArtifactsPaths).GeneratedAssembly;
        RunnableProgram.Run(built.BenchmarkId, assembly, built.BenchmarkCase, host);
        if (host.Results is { } results)
            prepared.Rounds.Add(new(round, results, prepared.Clock.WallMs(results.Workload.Count)));
        else if (!cancellation.IsCancellationRequested)
            prepared.Failure = $"It threw while it was being timed. See {BenchmarkDotNetFiles.Log}.";
    }

    /// <summary>The only public way to make a result is from the lines that a child process would print.</summary>
    public static ExecuteResult ToResult(IEnumerable<BenchmarkDotNet.Reports.Measurement> measurements) =>
        new(
            foundExecutable: true,
            exitCode: 0,
            processId: null,
            [.. measurements.Select(measurement => measurement.ToString())],
            [],
            [],
            launchIndex: 1
        );

    private sealed class Host(ILogger logger, CancellationToken cancellation) : IHost
    {
        private bool _stopped;

        public RunResults? Results { get; private set; }

        public void Write(string message) => logger.Write(message);

        public void WriteLine() => logger.WriteLine();

        // The engine writes a line after every sample, outside the timed part: the one place to stop it.
        public void WriteLine(string message)
        {
            logger.WriteLine(message);
            if (cancellation.IsCancellationRequested && !_stopped)
            {
                _stopped = true;
                cancellation.ThrowIfCancellationRequested();
            }
        }

        public void SendSignal(HostSignal hostSignal) { }

        public void SendError(string message) => logger.WriteLineError(message);

        public void ReportResults(RunResults runResults) => Results = runResults;

        public void Dispose() { }
    }
}

using System.CommandLine;
using System.Reflection;
using TokenSigningBench.Benchmarks.Running;

namespace TokenSigningBench.Commands;

/// <summary>The child process of the gc suite. Not for users.</summary>
internal sealed class WorkerCommand : CommandWithExamples
{
    public WorkerCommand()
        : base(WorkerProcess.CommandName, "Run cases for a parent process.")
    {
        var certificates = new Argument<string>("CERTS");
        Hidden = true;
        Add(certificates);
        SetAction(parsed => WorkerProcess.Serve(Console.In, Console.Out, parsed.GetRequiredValue(certificates)));
    }

    /// <summary>
    /// The command line that starts this program: its own executable, or <c>dotnet</c> and its assembly.
    /// </summary>
    public static IReadOnlyList<string> Self()
    {
        var ours = typeof(WorkerCommand).Assembly;
        var process = Environment.ProcessPath!;
        return Path.GetFileNameWithoutExtension(process) == "dotnet" ? [process, Remote.SingleFile.LocationOf(ours)]
            : Assembly.GetEntryAssembly() == ours ? [process]
            : ["dotnet", Remote.SingleFile.LocationOf(ours)];
    }
}

using System.CommandLine;
using System.CommandLine.Help;
using System.Runtime.InteropServices;
using System.Text;
using TokenSigningBench.Commands;
using TokenSigningBench.Common.Files;
using TokenSigningBench.Crypto.Timing;
using TokenSigningBench.Output;

namespace TokenSigningBench;

/// <summary>The entry point: parses the command line, and alone turns errors into exit codes.</summary>
public static class Cli
{
    // SIGXFSZ, on Linux and macOS.
    private const PosixSignal FileTooLarge = (PosixSignal)25;

    public static int Run(string[] args)
    {
        try
        {
            if (args is not ["--help" or "-h" or "-?"])
                return RunInterruptibleAsync(args).GetAwaiter().GetResult();

            TsbCommand.WriteHelp(Console.Out);
            return ExitCode.Done;
        }
        catch (Exception error) when (FileErrors.Is(error))
        {
            return CannotPrint(error);
        }
    }

    private static int CannotPrint(Exception error)
    {
        try
        {
            Console.Error.WriteLine($"error: Cannot print: {FileErrors.Describe(error)}");
        }
        catch (Exception again) when (FileErrors.Is(again))
        {
            // Standard error is full too, so only the exit code can tell.
        }

        return ExitCode.BadInput;
    }

    private static async Task<int> RunInterruptibleAsync(string[] args)
    {
        if (OperatingSystem.IsWindows())
            Console.OutputEncoding = new UTF8Encoding(encoderShouldEmitUTF8Identifier: false);

        // The first signal asks the command to finish cleanly. A second one ends the process.
        using var interrupt = new CancellationTokenSource();
        void OnSignal(PosixSignalContext context)
        {
            context.Cancel = !interrupt.IsCancellationRequested;
            _ = interrupt.CancelAsync();
        }

        using var onInterrupt = PosixSignalRegistration.Create(PosixSignal.SIGINT, OnSignal);
        using var onTerminate = PosixSignalRegistration.Create(PosixSignal.SIGTERM, OnSignal);
        using var onHangUp = PosixSignalRegistration.Create(PosixSignal.SIGHUP, OnSignal);

        // It would end the process in the middle of a write. Ignored, it makes that write fail.
        using var onTooLarge = OperatingSystem.IsWindows()
            ? null
            : PosixSignalRegistration.Create(FileTooLarge, context => context.Cancel = true);
        return await RunAsync(args, Terminal.ForConsole(), Sampler.Instance, interrupt.Token);
    }

    internal static async Task<int> RunAsync(
        string[] args,
        Terminal terminal,
        ISampler sampler,
        CancellationToken cancellation
    )
    {
        var verbose = new Option<bool>("--verbose") { Description = "Show an error's stack trace", Recursive = true };

        // With no command, the options are the benchmark's.
        if (
            Array.Find(args, word => word != verbose.Name)
            is null
                or (['-', ..] and not ("--help" or "-h" or "-?" or "--version"))
        )
        {
            args = [BenchCommand.Verb, .. args];
        }

        var root = new TsbCommand(terminal, sampler, args)
        {
            new HelpOption { Action = new ExamplesFirstHelp() },
            new VersionOption(),
            verbose,
        };
        var parsed = root.Parse(args, new ParserConfiguration { ResponseFileTokenReplacer = null });
        try
        {
            if (parsed.Errors.Count > 0 && parsed.Action is not ExamplesFirstHelp)
                throw UsageError.From(parsed);
            UsageError.RefuseEmptyPaths(parsed);

            var configuration = new Invocation(cancellation)
            {
                Output = terminal.Out,
                Error = terminal.Error,
                EnableDefaultExceptionHandler = false,
                ProcessTerminationTimeout = null,
            };
            return await parsed.InvokeAsync(configuration, cancellation);
        }
        catch (OperationCanceledException error)
            when (cancellation.IsCancellationRequested || error is SecretPrompt.Interrupted)
        {
            terminal.Note("Interrupted.");
            return ExitCode.Interrupted;
        }
        catch (Exception error)
        {
            var isBadInput = error is InputException || FileErrors.Is(error);
            terminal.Fail(
                isBadInput || error is MeasurementException
                    ? FileErrors.Describe(error)
                    : $"Unexpected {error.GetType().Name}: "
                        + $"{error.Message} Run again with --verbose, and please report it."
            );
            if (args.Contains(verbose.Name))
                terminal.Error.WriteLine(error);
            return isBadInput ? ExitCode.BadInput : ExitCode.CouldNotMeasure;
        }
    }
}

using System.CommandLine;
using TokenSigningBench.Crypto.Timing;
using TokenSigningBench.Output;

namespace TokenSigningBench.Commands;

/// <summary>The root of the command tree.</summary>
internal sealed class TsbCommand : CommandWithExamples
{
    private const string Summary =
        "Finds why a login is slow, and what keys, hashes and cores a login server needs. "
        + "With no command, it runs 'bench'.";

    private static readonly Entry[] Entries =
    [
        new(BenchCommand.Verb, BenchCommand.Summary, (terminal, _) => new BenchCommand(terminal)),
        new(
            DiagnoseCommand.Verb,
            DiagnoseCommand.Summary,
            (terminal, sampler) => new DiagnoseCommand(terminal, sampler)
        ),
        new(
            CalibrateCommand.Verb,
            CalibrateCommand.Summary,
            (terminal, sampler) => new CalibrateCommand(terminal, sampler)
        ),
        new(CertsCommand.Verb, CertsCommand.Summary, (terminal, sampler) => new CertsCommand(terminal, sampler)),
        new(SizeCommand.Verb, SizeCommand.Summary, (terminal, sampler) => new SizeCommand(terminal, sampler)),
        new(ServeCommand.Verb, ServeCommand.Summary, (terminal, _) => new ServeCommand(terminal)),
        new(LoadCommand.Verb, LoadCommand.Summary, (terminal, _) => new LoadCommand(terminal)),
        new(ReportCommand.Verb, ReportCommand.Summary, (terminal, _) => new ReportCommand(terminal)),
    ];

    public TsbCommand(Terminal terminal, ISampler sampler, string[] args)
        : base("tsb", Summary)
    {
        // Building every command's options would slow the start, so those that are not named are only listed.
        foreach (var entry in Entries)
            Add(args.Contains(entry.Verb) ? entry.Build(terminal, sampler) : new Command(entry.Verb, entry.Summary));
        Add(new WorkerCommand());
    }

    /// <summary>
    /// The first thing that a newcomer sees. It avoids the parser, whose help takes longer to compile than the runtime
    /// takes to start.
    /// </summary>
    public static void WriteHelp(TextWriter output)
    {
        output.WriteLine(
            $"""
            Examples:
              tsb                                  # What do signing and hashing cost on this machine?
              tsb --quick                          # The same, roughly, in under half a minute
              tsb diagnose --pid 4121              # Why is my login slow? It also takes a URL or a log
              tsb diagnose signing.pfx users.csv   # What do my key and hashes cost, and are they sound?
              tsb calibrate --budget 250ms         # Which hash cost and which key fit my budget?
              tsb certs new --out keys             # Give me a certificate to deploy
              tsb size --logins 200/s              # How many cores does my peak need?

            {Summary}

            Commands:
            """
        );
        foreach (var entry in Entries)
            output.WriteLine("  " + entry.Verb.PadRight(11) + entry.Summary);
        output.WriteLine();
        output.WriteLine(
            "'tsb COMMAND --help' gives its options. "
                + "--verbose adds an error's stack trace, and --version prints the version."
        );
    }

    private sealed record Entry(string Verb, string Summary, Func<Terminal, ISampler, Command> Build);
}

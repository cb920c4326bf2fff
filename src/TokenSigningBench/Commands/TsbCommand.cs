using TokenSigningBench.Output;

namespace TokenSigningBench.Commands;

/// <summary>The root of the command tree.</summary>
internal sealed class TsbCommand : CommandWithExamples
{
    public TsbCommand(Terminal terminal)
        : base("tsb", "Measures what token signing and password hashing cost a login server. With no command, it runs 'bench'.")
    {
        Examples =
        [
            ("tsb", "What do signing and hashing cost on this machine?"),
            ("tsb --quick", "The same, roughly, in under half a minute"),
            ("tsb diagnose signing.pfx users.csv", "Why is my login slow?"),
            ("tsb calibrate --budget 250ms", "Which hash cost and which key fit my budget?"),
            ("tsb certs new --out keys", "Give me a certificate to deploy"),
            ("tsb size --logins 200/s", "How many cores does my peak need?"),
            ("tsb serve", "Give me a real server to try a fix on"),
        ];
        Add(new BenchCommand(terminal));
        Add(new DiagnoseCommand(terminal));
        Add(new CalibrateCommand(terminal));
        Add(new CertsCommand(terminal));
        Add(new SizeCommand(terminal));
        Add(new ServeCommand(terminal));
        Add(new LoadCommand(terminal));
        Add(new WorkerCommand());
    }

    public bool HasCommand(string name) => Subcommands.Any(command => command.Name == name);
}

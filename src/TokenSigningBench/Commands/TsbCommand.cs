using System.CommandLine;
using TokenSigningBench.Output;

namespace TokenSigningBench.Commands;

/// <summary>The root of the command tree.</summary>
internal sealed class TsbCommand : CommandWithExamples
{
    public TsbCommand(Terminal terminal, string[] args)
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

        // Building every command's options would double the time to start, so those that are not named are only listed.
        void Offer(string verb, string summary, Func<Command> build) => Add(args.Contains(verb) ? build() : new Command(verb, summary));
        Offer(BenchCommand.Verb, BenchCommand.Summary, () => new BenchCommand(terminal));
        Offer(DiagnoseCommand.Verb, DiagnoseCommand.Summary, () => new DiagnoseCommand(terminal));
        Offer(CalibrateCommand.Verb, CalibrateCommand.Summary, () => new CalibrateCommand(terminal));
        Offer(CertsCommand.Verb, CertsCommand.Summary, () => new CertsCommand(terminal));
        Offer(SizeCommand.Verb, SizeCommand.Summary, () => new SizeCommand(terminal));
        Offer(ServeCommand.Verb, ServeCommand.Summary, () => new ServeCommand(terminal));
        Offer(LoadCommand.Verb, LoadCommand.Summary, () => new LoadCommand(terminal));
        Offer(ReportCommand.Verb, ReportCommand.Summary, () => new ReportCommand(terminal));
        Add(new WorkerCommand());
    }
}

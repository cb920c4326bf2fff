using System.CommandLine;
using TokenSigningBench.Benchmarks.Suites;
using TokenSigningBench.Core;
using TokenSigningBench.Core.Reports;

namespace TokenSigningBench.Commands;

/// <summary>The suites named on the command line, and the options that replace their values.</summary>
internal sealed class SuiteArguments
{
    private readonly Argument<string[]> _names = new("SUITE") { Description = "The suites to run, or 'all'; --list describes them", Arity = ArgumentArity.ZeroOrMore };
    private readonly Option<string[]> _iterations = List("--iterations", "PBKDF2 iteration counts");
    private readonly Command _command;

    public SuiteArguments(Command command)
    {
        _command = command;
        command.Add(_names);
        foreach (var (option, _) in Replacements)
            command.Add(option);
    }

    private (Option Option, string Property)[] Replacements =>
    [
        (_iterations, nameof(SuiteOptions.Iterations)),
    ];

    public bool NamesAny(ParseResult parsed) => parsed.GetValue(_names) is [_, ..];

    public (IReadOnlyList<Suite> Suites, SuiteOptions Options) Read(ParseResult parsed)
    {
        var suites = SuiteCatalogue.Select(UsageError.RefuseOptions(_command, parsed.GetValue(_names)));
        foreach (var (option, property) in Replacements.Where(replacement => parsed.GetResult(replacement.Option) is not null))
        {
            if (!suites.Any(suite => suite.Options.Contains(property)))
            {
                var users = SuiteCatalogue.All.Where(suite => suite.Options.Contains(property)).Select(suite => $"'{suite.Name}'");
                throw new InputException($"{option.Name} changes nothing in the chosen suites. It belongs to {Format.List(users)}: name one after 'tsb bench'.");
            }
        }

        return (suites, new()
        {
            Iterations = Numbers(parsed, _iterations, 1, int.MaxValue),
        });
    }

    public IEnumerable<string> OptionsOf(Suite suite) =>
        Replacements.Where(replacement => suite.Options.Contains(replacement.Property)).Select(replacement => replacement.Option.Name);

    private static Option<string[]> List(string name, string description, string helpName = "N,…") => new(name) { Description = description, HelpName = helpName };

    private static List<int>? Numbers(ParseResult parsed, Option<string[]> option, int least, int most) =>
        Values(parsed, option, text => Quantity.Count(option.Name, text, least, most));

    private static List<T>? Values<T>(ParseResult parsed, Option<string[]> option, Func<string, T> parse) =>
        parsed.GetValue(option) is [_, ..] lists ? [.. lists.SelectMany(list => Quantity.SplitList(option.Name, list)).Select(parse)] : null;
}

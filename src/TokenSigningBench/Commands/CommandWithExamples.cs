using System.CommandLine;
using System.CommandLine.Invocation;

namespace TokenSigningBench.Commands;

internal abstract class CommandWithExamples(string name, string description) : Command(name, description)
{
    public IReadOnlyList<(string Line, string Purpose)> Examples { get; protected init; } = [];

    /// <summary>
    /// For a command with many options: their names, with spaces between, by the job that they serve.
    /// </summary>
    public IReadOnlyList<(string Title, string Names)> Groups { get; protected init; } = [];

    protected void AddAll(params Option[] options) => Array.ForEach(options, Add);
}

/// <summary>Opens a command's help with its examples.</summary>
internal sealed class ExamplesFirstHelp : SynchronousCommandLineAction
{
    public override bool ClearsParseErrors => true;

    public override int Invoke(ParseResult parseResult)
    {
        var output = parseResult.InvocationConfiguration.Output;
        if (parseResult.CommandResult.Command is TsbCommand)
        {
            TsbCommand.WriteHelp(output);
            return ExitCode.Done;
        }

        output.WriteLine("Examples:");
        foreach (var (line, purpose) in ((CommandWithExamples)parseResult.CommandResult.Command).Examples)
        {
            output.WriteLine(
                line.Length < 36 ? $"  {line.PadRight(36)} # {purpose}" : $"  # {purpose}{output.NewLine}  {line}"
            );
        }
        output.WriteLine();
        return WriteOptions((CommandWithExamples)parseResult.CommandResult.Command, output);
    }

    // System.CommandLine's own help has one list, and would show a default of 1s as 1000.
    private static int WriteOptions(CommandWithExamples command, TextWriter output)
    {
        const int NameWidth = 34;
        var arguments = string.Concat(
            command.Arguments.Select(argument =>
                $" [{argument.Name}{(argument.Arity.MaximumNumberOfValues > 1 ? "..." : "")}]"
            )
        );
        output.WriteLine(
            $"{command.Description}{output.NewLine}{output.NewLine}Usage: "
                + $"{UsageError.FullName(command)}{arguments} [options]"
        );
        foreach (var part in command.Arguments.Concat<Symbol>(command.Subcommands))
            output.WriteLine($"  {part.Name}: {part.Description}");

        var groups = command
            .Groups.Select(group => (group.Title, Options: command.Named(group.Names.Split(' ')).ToList()))
            .ToList();
        var others = command
            .Options.Except(groups.SelectMany(group => group.Options))
            .Where(option => !option.Hidden)
            .ToList();
        foreach (var (title, options) in groups.Append((groups.Count > 0 ? "The answer" : "Options", others)))
        {
            output.WriteLine($"{output.NewLine}{title}:");
            foreach (var option in options)
            {
                var name = option.HelpName is null ? option.Name : $"{option.Name} <{option.HelpName}>";
                var usual = option is Option<string> { HasDefaultValue: true }
                    ? $" [default: {option.GetDefaultValue()}]"
                    : "";
                output.WriteLine($"  {name.PadRight(NameWidth - 1)}  {option.Description}{usual}");
            }
        }

        return ExitCode.Done;
    }
}

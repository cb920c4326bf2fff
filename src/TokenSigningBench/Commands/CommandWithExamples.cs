using System.CommandLine;
using System.CommandLine.Help;
using System.CommandLine.Invocation;

namespace TokenSigningBench.Commands;

internal abstract class CommandWithExamples(string name, string description) : Command(name, description)
{
    public IReadOnlyList<(string Line, string Purpose)> Examples { get; protected init; } = [];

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
            output.WriteLine(line.Length < 36 ? $"  {line.PadRight(36)} # {purpose}" : $"  # {purpose}{output.NewLine}  {line}");
        output.WriteLine();
        return new HelpAction().Invoke(parseResult);
    }
}

using System.CommandLine;
using TokenSigningBench.Core;

namespace TokenSigningBench.Commands;

/// <summary>Explains a command line that did not parse.</summary>
internal static class UsageError
{
    public static InputException From(ParseResult parsed)
    {
        var command = parsed.CommandResult.Command;
        return parsed.UnmatchedTokens is [var token, ..]
            ? Unknown(command, token)
            : new($"{parsed.Errors[0].Message} {SeeHelp(command)}");
    }

    public static InputException Unknown(Command command, string token)
    {
        // Only the name: what follows an equals sign may be a secret that was put in the wrong place.
        var name = token.Split('=')[0];
        var isOption = name.StartsWith('-');
        var known = isOption ? command.Options.Select(option => option.Name) : command.Subcommands.Select(subcommand => subcommand.Name);
        var hint = Names.Nearest(name, known) is { } nearest ? $" Did you mean '{nearest}'?" : "";
        return new($"There is no {(isOption ? "option" : "command")} '{name}'.{hint} {SeeHelp(command)}");
    }

    private static string SeeHelp(Command command) => $"See '{Path(command)} --help'.";

    private static string Path(Command command) =>
        command.Parents.OfType<Command>().FirstOrDefault() is { } parent ? $"{Path(parent)} {command.Name}" : command.Name;
}

using System.CommandLine;
using System.CommandLine.Parsing;
using TokenSigningBench.Common.Text;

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

    /// <summary>The parser hands a mistyped option to a command's list of arguments. This catches it there.</summary>
    public static string[] RefuseOptions(Command command, string[]? arguments) =>
        arguments?.FirstOrDefault(argument => argument is ['-', _, ..] && !Path.Exists(argument)) is { } option
            ? throw Unknown(command, option)
            : arguments ?? [];

    /// <summary>The options that name a file or a folder, which their help shows.</summary>
    public static bool TakesPath(Option option) => option.HelpName?.Split('|')[0] is "FILE" or "DIR" or "PATH" or "RUN";

    /// <summary>
    /// An unset shell variable gives an empty path, which would mean the current folder to some calls and crash others.
    /// </summary>
    public static void RefuseEmptyPaths(ParseResult parsed)
    {
        var given = parsed.CommandResult.Children.OfType<OptionResult>().Where(result => TakesPath(result.Option));
        if (
            given.FirstOrDefault(result => result.Tokens.Any(token => string.IsNullOrWhiteSpace(token.Value))) is
            { } empty
        )
        {
            throw new InputException($"{empty.Option.Name} is empty. Give it a path.");
        }
    }

    private static InputException Unknown(Command command, string token)
    {
        // Only the name: what follows an equals sign may be a secret that was put in the wrong place.
        var name = token.Split('=')[0];
        if (name.Length > 40 || name.Any(char.IsWhiteSpace))
        {
            return new(
                "An argument is neither an option nor a name, and is not repeated here in case it is a key. "
                    + $"Give a key in a file, or with --from-env. {SeeHelp(command)}"
            );
        }

        var isOption = name.StartsWith('-');
        var known = isOption
            ? command.Options.Select(option => option.Name)
            : command.Subcommands.Where(subcommand => !subcommand.Hidden).Select(subcommand => subcommand.Name);
        var hint = Names.Nearest(name, known) is { } nearest ? $" Did you mean '{nearest}'?" : "";
        return new($"There is no {(isOption ? "option" : "command")} '{name}'.{hint} {SeeHelp(command)}");
    }

    private static string SeeHelp(Command command) => $"See '{FullName(command)} --help'.";

    public static string FullName(Command command) =>
        command.Parents.OfType<Command>().FirstOrDefault() is { } parent
            ? $"{FullName(parent)} {command.Name}"
            : command.Name;
}

using System.CommandLine;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Common.Files;
using TokenSigningBench.Output;

namespace TokenSigningBench.Commands;

/// <summary>
/// A secret comes from a variable or a file, never from an argument, where process lists and shell history would keep
/// it.
/// </summary>
internal sealed class SecretOptions
{
    private readonly Option<string> _variable;
    private readonly Option<string> _file;

    public SecretOptions(Command command, string name, string what)
    {
        command.Add(
            _variable = new($"--{name}-env")
            {
                Description = $"The environment variable that holds {what}",
                HelpName = "NAME",
            }
        );
        command.Add(
            _file = new($"--{name}-file") { Description = $"The file whose first line is {what}", HelpName = "PATH" }
        );
    }

    public string Usage => $"{_variable.Name} NAME or {_file.Name} PATH";

    public PasswordSource ForInputs(ParseResult parsed, Terminal terminal) =>
        new(Read(parsed), terminal.AskSecret is { } ask ? input => ask($"Password for {input}:") : null);

    /// <summary>
    /// Null if neither option was given. Errors do not repeat the option's value, which may be the secret itself.
    /// </summary>
    public string? Read(ParseResult parsed) =>
        (parsed.GetValue(_variable), parsed.GetValue(_file)) switch
        {
            (null, null) => null,
            ({ } variable, null) => Environment.GetEnvironmentVariable(variable)
                ?? throw new InputException(
                    $"The variable that {_variable.Name} names is not set. Export it, and give its name, not its value."
                ),
            (null, { } path) => File.Exists(path)
                ? Invocation.Interruptibly(parsed, _ => FirstLine(path))
                : throw new InputException(
                    $"The file that {_file.Name} names does not exist. Give its path, not the secret."
                ),
            _ => throw new InputException($"{_variable.Name} and {_file.Name} exclude each other. Give one."),
        };

    private string FirstLine(string path)
    {
        using var text = new StringReader(
            SmallFile.ReadText(path, Limits.ItemBytes, $"The file that {_file.Name} names")
        );
        return text.ReadLine() ?? "";
    }
}

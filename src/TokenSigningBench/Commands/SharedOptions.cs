using System.CommandLine;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Passwords;

namespace TokenSigningBench.Commands;

/// <summary>Options that mean the same in every command, and the reading of their values.</summary>
internal static class SharedOptions
{
    public static Option<bool> Json() => new("--json") { Description = "Print one JSON document and nothing else" };

    public static Option<string> Certs() => Text("--certs", "DIR", "The folder of the benchmark certificates", "certs");

    public static Option<string> Hasher() =>
        Text("--hasher", "framework|fast|pooled", "Whose PBKDF2", Pbkdf2Scheme.FrameworkName);

    public static Option<string> Text(string name, string helpName, string description, string? byDefault = null) =>
        new(name)
        {
            HelpName = helpName,
            Description = description,
            DefaultValueFactory = byDefault is null ? null : _ => byDefault,
        };

    public static T? Choice<T>(this ParseResult parsed, Option<string> option, params T[] allowed)
        where T : struct, Enum =>
        parsed.GetValue(option) is not { } text
            ? null
            : Enum.Parse<T>(
                Names.Choose(
                    option.Name,
                    text,
                    [
                        .. (allowed is [] ? Enum.GetValues<T>() : allowed).Select(value =>
                            value.ToString().ToLowerInvariant()
                        ),
                    ]
                ),
                ignoreCase: true
            );
}

using System.CommandLine;
using TokenSigningBench.Core.Text;
using TokenSigningBench.Output;

namespace TokenSigningBench.Commands;

/// <summary>An option that can have no effect gets a warning and not an error, so that a script that passes it keeps working.</summary>
internal static class UnusedOptions
{
    public static bool WasGiven(this ParseResult parsed, Option option) => parsed.GetResult(option) is { Implicit: false };

    /// <param name="when">Ends the sentence, as in "without a URL".</param>
    public static void WarnUnused(this Terminal terminal, ParseResult parsed, IEnumerable<Option> options, string when)
    {
        var given = options.Where(parsed.WasGiven).Select(option => option.Name).ToList();
        if (given.Count > 0)
            terminal.Warn($"{Format.List(given)} {(given.Count == 1 ? "has" : "have")} no effect {when}.");
    }

    public static IEnumerable<Option> Named(this Command command, params string[] names) =>
        names.Select(name => command.Options.Single(option => option.Name == name));
}

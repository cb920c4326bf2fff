using System.CommandLine;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Commands;

/// <summary>
/// An option that cannot apply is an error, as whoever gave it expects something that will not happen.
/// </summary>
internal static class UnusedOptions
{
    // A script gives these in case it is asked.
    private static readonly string[] AnswersToPrompts =
    [
        "--yes",
        "--password-env",
        "--password-file",
        "--user-password-env",
        "--user-password-file",
    ];

    public static bool WasGiven(this ParseResult parsed, Option option) =>
        parsed.GetResult(option) is { Implicit: false };

    /// <param name="when">Ends the sentence, as in "without a URL".</param>
    public static void RefuseUnused(this ParseResult parsed, IEnumerable<Option> options, string when)
    {
        var given = options.Where(parsed.WasGiven).Select(option => option.Name).Except(AnswersToPrompts).ToList();
        if (given.Count > 0)
        {
            throw new InputException(
                $"{Format.List(given)} {(given.Count == 1 ? "has" : "have")} no effect {when}. "
                    + $"Leave {(given.Count == 1 ? "it" : "them")} out."
            );
        }
    }

    public static IEnumerable<Option> Named(this Command command, params string[] names) =>
        names.Select(name => command.Options.Single(option => option.Name == name));
}

using System.CommandLine;
using System.Globalization;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Commands;

/// <summary><c>--price NAME=0.096</c>: what a machine costs an hour.</summary>
internal sealed class PriceOption
{
    public PriceOption(Command command, string helpName, string description) =>
        command.Add(Option = new("--price") { Description = description, HelpName = helpName });

    public Option<string[]> Option { get; }

    /// <param name="kind">What the names are, for an error.</param>
    public List<KeyValuePair<string, double>> Read(ParseResult parsed, IReadOnlyList<string> names, string kind) =>
        [.. (parsed.GetValue(Option) ?? []).Select(text => Parse(text, names, kind))];

    // A label may itself hold an equals sign.
    private static KeyValuePair<string, double> Parse(string text, IReadOnlyList<string> names, string kind)
    {
        var split = text.LastIndexOf('=');
        var isNumber = double.TryParse(
            text.AsSpan(split + 1),
            NumberStyles.AllowDecimalPoint,
            CultureInfo.InvariantCulture,
            out var perHour
        );
        if (split <= 0 || !isNumber || perHour is not (> 0 and < 1e9))
        {
            throw new InputException(
                $"--price '{text}' must be a run's label and a price an hour, like {names[0]}=0.096."
            );
        }

        return names.Contains(text[..split])
            ? new(text[..split], perHour)
            : throw Names.Unknown(kind, text[..split], names);
    }
}

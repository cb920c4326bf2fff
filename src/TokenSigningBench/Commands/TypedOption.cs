using System.CommandLine;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Commands;

/// <summary>
/// Options whose values are quantities. Each kind has one parser, and with a default its value is never null.
/// </summary>
internal static class TypedOption
{
    /// <summary>In milliseconds.</summary>
    public static Option<double?> Time(string name, string description) =>
        Of<double?>(name, "TIME", description, text => Quantity.Milliseconds(name, text));

    public static Option<double> Time(string name, string description, string byDefault) =>
        Of(name, "TIME", description, text => Quantity.Milliseconds(name, text), byDefault);

    /// <summary>For each second.</summary>
    public static Option<double?> Rate(string name, string description) =>
        Of<double?>(name, "RATE", description, text => Quantity.PerSecond(name, text));

    /// <summary>In bytes.</summary>
    public static Option<double?> Size(string name, string description) =>
        Of<double?>(name, "SIZE", description, text => Quantity.Bytes(name, text));

    public static Option<double> Share(string name, string description, string byDefault) =>
        Of(name, "SHARE", description, text => Quantity.Share(name, text), byDefault);

    public static Option<int?> Count(string name, string description, int least, int most, string helpName = "N") =>
        Of<int?>(name, helpName, description, text => Quantity.Count(name, text, least, most));

    public static Option<int> Count(
        string name,
        string description,
        int least,
        int most,
        int byDefault,
        string helpName = "N"
    ) => Of(name, helpName, description, text => Quantity.Count(name, text, least, most), $"{byDefault}");

    /// <param name="parse">
    /// Throws an <see cref="InputException"/> that names the option, the value and a right spelling.
    /// </param>
    public static Option<T> Of<T>(
        string name,
        string helpName,
        string description,
        Func<string, T> parse,
        string? byDefault = null
    ) =>
        new(name)
        {
            HelpName = helpName,
            Description = byDefault is null ? description : $"{description} [default: {byDefault}]",
            DefaultValueFactory = byDefault is null ? null : _ => parse(byDefault),
            CustomParser = result =>
            {
                try
                {
                    return parse(result.Tokens[0].Value);
                }
                catch (InputException error)
                {
                    result.AddError(error.Message);
                    return default;
                }
            },
        };

    /// <summary>A value as the user wrote it, for an error.</summary>
    public static string? AsTyped(this ParseResult parsed, Option option) =>
        parsed.GetResult(option)?.Tokens is [var token, ..] ? token.Value : null;
}

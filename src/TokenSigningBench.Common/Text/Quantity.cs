using System.Globalization;
using System.Text.RegularExpressions;

namespace TokenSigningBench.Common.Text;

/// <summary>
/// Reads the numbers and quantities of the command line. Each error names the option, the value and a right spelling.
/// </summary>
public static partial class Quantity
{
    private static readonly (string Name, double Size)[] TimeUnits =
    [
        ("ms", 1),
        ("s", 1000),
        ("m", 60_000),
        ("min", 60_000),
        ("h", 3_600_000),
        ("d", 86_400_000),
    ];

    private static readonly (string Name, double Size)[] RateUnits =
    [
        ("/s", 1),
        ("/m", 1.0 / 60),
        ("/min", 1.0 / 60),
        ("/h", 1.0 / 3600),
    ];

    private static readonly (string Name, double Size)[] SizeUnits =
    [
        ("B", 1),
        ("KiB", 1L << 10),
        ("MiB", 1L << 20),
        ("GiB", 1L << 30),
        ("TiB", 1L << 40),
        ("KB", 1e3),
        ("MB", 1e6),
        ("GB", 1e9),
        ("TB", 1e12),
    ];

    public static double Milliseconds(string option, string text) => Parse(option, text, TimeUnits, "250ms");

    public static double PerSecond(string option, string text) => Parse(option, text, RateUnits, "50/s");

    public static double Bytes(string option, string text) => Parse(option, text, SizeUnits, "64MiB");

    public static double Share(string option, string text) =>
        Parse(option, text, [("%", 0.01)], "50%", mayBeZero: true);

    public static int Count(string option, string text, int least, int most) =>
        long.TryParse(text.Replace("_", ""), NumberStyles.Integer, CultureInfo.InvariantCulture, out var value)
        && value >= least
        && value <= most
            ? (int)value
            : throw new InputException(
                $"{option} '{text}' must be a whole number from {Format.Whole(least)} to {Format.Whole(most)}, "
                    + "with no separators."
            );

    /// <summary>Splits at commas, but refuses what is more likely one number with thousands separators.</summary>
    public static string[] SplitList(string option, string text) =>
        GroupedDigits().IsMatch(text)
            ? throw new InputException(
                $"{option} '{text}' could be one number or a list. "
                    + $"Write {text.Replace(",", "")}, or give {option} once for each value."
            )
            : text.Split(',', StringSplitOptions.TrimEntries);

    private static double Parse(
        string option,
        string text,
        (string Name, double Size)[] units,
        string example,
        bool mayBeZero = false
    )
    {
        var match = NumberAndUnit().Match(text);
        var unit = Array.Find(
            units,
            unit => unit.Name.Equals(match.Groups[2].Value, StringComparison.OrdinalIgnoreCase)
        );
        var value = match.Success ? double.Parse(match.Groups[1].ValueSpan, CultureInfo.InvariantCulture) : double.NaN;
        if (value < 0 || (value == 0 && !mayBeZero))
            throw new InputException($"{option} '{text}' must be above zero. For example: {option} {example}");
        var wanted = units is [var only]
            ? $"a {only.Name} sign"
            : $"one of the units {string.Join(", ", units.Select(known => known.Name))}";
        return unit.Name is not null
            ? value * unit.Size
            : throw new InputException(
                $"{option} '{text}' must be a number and {wanted}. For example: {option} {example}"
            );
    }

    [GeneratedRegex(@"^\s*(-?(?:[0-9]{1,12}(?:\.[0-9]{1,9})?|\.[0-9]{1,9}))\s*(\S*)\s*$")]
    private static partial Regex NumberAndUnit();

    [GeneratedRegex(@"^\d{1,3}(,\d{3})+$")]
    private static partial Regex GroupedDigits();
}

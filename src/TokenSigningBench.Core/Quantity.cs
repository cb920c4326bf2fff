using System.Globalization;
using System.Text.RegularExpressions;
using TokenSigningBench.Core.Reports;

namespace TokenSigningBench.Core;

/// <summary>Reads the numbers and quantities of the command line. Each error names the option, the value and a right spelling.</summary>
public static partial class Quantity
{
    public static int Count(string option, string text, int least, int most) =>
        long.TryParse(text.Replace("_", ""), NumberStyles.Integer, CultureInfo.InvariantCulture, out var value) && value >= least && value <= most
            ? (int)value
            : throw new InputException($"{option} '{text}' must be a whole number from {Format.Whole(least)} to {Format.Whole(most)}, with no separators.");

    /// <summary>Splits at commas, but refuses what is more likely one number with thousands separators.</summary>
    public static string[] SplitList(string option, string text) => GroupedDigits().IsMatch(text)
        ? throw new InputException($"{option} '{text}' could be one number or a list. Write {text.Replace(",", "")}, or give {option} once for each value.")
        : text.Split(',', StringSplitOptions.TrimEntries);

    [GeneratedRegex(@"^\d{1,3}(,\d{3})+$")]
    private static partial Regex GroupedDigits();
}

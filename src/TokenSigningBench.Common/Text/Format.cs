using System.Globalization;

namespace TokenSigningBench.Common.Text;

/// <summary>Spells quantities the same way in every report and every locale.</summary>
public static class Format
{
    /// <summary>Three significant digits, which is all that a timing has; whole digits are kept.</summary>
    public static string Number(double value) => Fixed(value, Decimals(value, 3));

    /// <summary>Down to three significant digits, for a count that was worked out from timings.</summary>
    public static double RoundDown(double value)
    {
        var step = Math.Pow(10, Math.Max(0, Math.Floor(Math.Log10(Math.Max(value, 1))) - 2));
        return Math.Floor(value / step) * step;
    }

    public static string Whole(double value) => Fixed(value, 0);

    public static string Count(long count, string noun, string? plural = null) =>
        $"{Whole(count)} {(count == 1 ? noun : plural ?? noun + "s")}";

    public static string Percent(double share) => $"{Fixed(share * 100, Math.Abs(share) is > 0 and < 0.01 ? 1 : 0)}%";

    public static string Time(double ms) =>
        ms switch
        {
            < 1000 => $"{Number(ms)} ms",
            < 120_000 => $"{Number(ms / 1000)} s",
            < 7_200_000 => $"{Number(ms / 60_000)} min",
            _ => $"{Number(ms / 3_600_000)} h",
        };

    public static string Bytes(double bytes) =>
        bytes switch
        {
            < 1 << 10 => $"{Whole(bytes)} B",
            < 1 << 20 => $"{Trimmed(bytes / (1 << 10))} KiB",
            < 1 << 30 => $"{Trimmed(bytes / (1 << 20))} MiB",
            _ => $"{Trimmed(bytes / (1 << 30))} GiB",
        };

    public static string Times(double factor) => $"{Number(factor)}×";

    public static string PlusMinus(double value, double error)
    {
        var decimals = Decimals(value, 3);

        // Rounded up, so that an error never reads as zero.
        var step = Math.Pow(10, -decimals);
        return $"{Fixed(value, decimals)} ± {Fixed(Math.Ceiling((error / step) - 1e-9) * step, decimals)}";
    }

    public static string Date(DateTimeOffset time) =>
        time.UtcDateTime.ToString("yyyy-MM-dd", CultureInfo.InvariantCulture);

    public static string Moment(DateTimeOffset time) =>
        time.UtcDateTime.ToString("yyyy-MM-dd HH:mm 'UTC'", CultureInfo.InvariantCulture);

    public static string Second(DateTimeOffset time) =>
        time.UtcDateTime.ToString("yyyy-MM-dd HH:mm:ss 'UTC'", CultureInfo.InvariantCulture);

    /// <summary>"a, b and c".</summary>
    public static string List(IEnumerable<string> items, string conjunction = "and") =>
        items.ToArray() switch
        {
            [] => "",
            [var only] => only,
            [.. var rest, var last] => $"{string.Join(", ", rest)} {conjunction} {last}",
        };

    /// <summary>A number with no trailing zeros, for values that were chosen rather than measured.</summary>
    public static string Trimmed(double value) =>
        Math.Round(value, Decimals(value, 3)).ToString("#,0.#########", CultureInfo.InvariantCulture);

    /// <summary>
    /// Cuts a name from an input to the length of the longest usual key id, so that nothing large can leak through it.
    /// </summary>
    public static string Shorten(string text) =>
        text.Length <= 48 ? text : $"{text[..(char.IsHighSurrogate(text[46]) ? 46 : 47)]}…";

    /// <summary>
    /// Makes text from outside safe to print on one line: no line breaks, escape sequences or direction overrides.
    /// </summary>
    public static string Printable(string text) =>
        string.Concat(
            text.Select(letter =>
                char.IsControl(letter) || letter is (>= '\u2028' and <= '\u202e') or (>= '\u2066' and <= '\u2069')
                    ? ' '
                    : letter
            )
        );

    private static string Fixed(double value, int decimals) =>
        value.ToString($"N{decimals}", CultureInfo.InvariantCulture);

    private static int Decimals(double value, int digits) =>
        value == 0 || !double.IsFinite(value)
            ? 0
            : Math.Clamp(digits - 1 - (int)Math.Floor(Math.Log10(Math.Abs(value) * 1.0005)), 0, 9);
}

using System.Globalization;
using System.Text.RegularExpressions;

namespace TokenSigningBench.Core.Evidence.Logs;

/// <summary>A time as a log gives it.</summary>
/// <param name="ResolutionMs">1,000 where it is in whole seconds.</param>
/// <param name="HasDate">Not so for 03/04/2026, which may be either of two days.</param>
internal readonly partial record struct LogTime(DateTimeOffset At, double ResolutionMs, bool HasDate)
{
    /// <summary>Where a time with no date is put.</summary>
    public static readonly DateTimeOffset NoDate = new(2000, 1, 1, 0, 0, 0, TimeSpan.Zero);

    private static readonly TimeSpan HalfDay = TimeSpan.FromHours(12);

    /// <summary>It is a clock's time, and not the time since the program started.</summary>
    public bool IsOfDay { get; init; } = true;

    /// <summary>The time with which a text begins, perhaps after a level or a bracket.</summary>
    public static LogTime? AtStartOf(ReadOnlySpan<char> text)
    {
        foreach (var match in Leading().EnumerateMatches(text))
            return Parse(text[..match.Length]);
        return null;
    }

    /// <summary>A time with no date is within half a day of the one before it.</summary>
    public LogTime After(LogTime? previous)
    {
        if (HasDate || previous is not { HasDate: false, At: var before })
            return this;

        var days = Math.Floor((before - At + HalfDay).TotalDays);
        return this with { At = At.AddDays(days) };
    }

    // The pattern has checked the shape. Its groups would take most of the time of reading a large log, so they are not used.
    private static LogTime? Parse(ReadOnlySpan<char> text)
    {
        var colon = text.IndexOf(':');
        if (!char.IsAsciiDigit(text[colon - 1]))
            return Parse(text[(colon + 1)..]);

        var hourAt = colon >= 2 && char.IsAsciiDigit(text[colon - 2]) ? colon - 2 : colon - 1;
        var (hour, minute, second) = (Number(text[hourAt..colon]), Number(text.Slice(colon + 1, 2)), Number(text.Slice(colon + 4, 2)));
        var rest = text[(colon + 6)..];
        var digits = rest is ['.' or ',' or ':', ..] ? rest[1..] : [];
        digits = digits.IndexOfAnyExceptInRange('0', '9') is >= 0 and var end ? digits[..end] : digits;
        var fraction = digits.IsEmpty ? 0 : Number(digits) / Math.Pow(10, digits.Length);
        if (rest.Contains('M'))
            hour = (hour % 12) + (rest.Contains('P') ? 12 : 0);

        var date = Date(text[..hourAt]);
        var clock = (date ?? NoDate.DateTime).AddSeconds((hour * 3600) + (minute * 60) + second + fraction);
        return new(new(clock, date is null ? TimeSpan.Zero : Offset(rest)), digits.IsEmpty ? 1000 : 1, date is not null);
    }

    private static DateTime? Date(ReadOnlySpan<char> before)
    {
        var text = before.TrimEnd("T ,");
        if (text is not [.., '1' or '2', _, _, _, '-' or '/' or '.', _, _, '-' or '/' or '.', _, _])
            return null;

        var (year, month, day) = (Number(text[^10..^6]), Number(text[^5..^3]), Number(text[^2..]));
        return month is >= 1 and <= 12 && day >= 1 && day <= DateTime.DaysInMonth(year, month) ? new(year, month, day) : null;
    }

    private static TimeSpan Offset(ReadOnlySpan<char> rest)
    {
        var sign = rest.IndexOfAny('+', '-');
        if (sign < 0)
            return TimeSpan.Zero;

        var offset = new TimeSpan(Number(rest.Slice(sign + 1, 2)), Number(rest[^2..]), 0);
        return rest[sign] == '-' ? -offset : offset;
    }

    private static int Number(ReadOnlySpan<char> digits) => int.Parse(digits, NumberStyles.None, CultureInfo.InvariantCulture);

    [GeneratedRegex(
        """
            ^(?:<[0-7]>|\[?[A-Za-z]{3,11}\]?:?\x20{1,3})?[\["]?
            (?:(?:[0-9]{4}[-/.][0-9]{2}[-/.][0-9]{2}|[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{4}|[A-Z][a-z]{2}\x20{1,2}[0-9]{1,2}|[0-9]{2}[-\x20][A-Z][a-z]{2}[-\x20][0-9]{4})(?:T|,?\x20))?
            (?:[01]?[0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](?:[.,:][0-9]{1,9})?(?:\x20?[AP]M\b)?(?:\x20?[+-](?:0[0-9]|1[0-3]):?[0-5][0-9]\b)?
            """,
        RegexOptions.IgnorePatternWhitespace
    )]
    private static partial Regex Leading();
}

using System.Globalization;
using System.Text.RegularExpressions;

namespace TokenSigningBench.Diagnostics.Reading.Logs;

/// <summary>Reads the times of one log, as any culture writes them in digits or in English.</summary>
internal sealed partial class LogClock
{
    // A level, such as "INFO" or "[Warning]", may stand before the time.
    public const string Lead =
        """(?:<[0-7]>|\[?(?i:tr[ac]{1,2}e|de?bu?g|vrb|verbose|inf|notice|wa?rn|err|fail|crit|fa?ta?l|severe)[A-Za-z]{0,8}\]?[:|]?[\x20\t]{0,3})?[\["(]?\u200f?""";

    public const string Pattern =
        $@"(?:(?:[A-Z][a-z]{{2,8}},?\x20)?(?<date>{Date})(?<glue>[^0-9\[\]|]{{1,9}})?{Hour}(?::|\.|\x20h\x20){Rest}|{TimeAlone})";

    private const string Month = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}";
    private const string Part = @"\u200f?(?:\x20?[-/.年月]\x20?|\x20)";
    private const string Date =
        $@"(?:[0-9]{{1,4}}{Part}[0-9]{{1,2}}{Part}[0-9]{{1,4}}|[0-9]{{1,4}}{Part}{Month},?{Part}[0-9]{{1,4}}|{Month}\x20{{1,2}}[0-9]{{1,2}}(?:,?\x20[0-9]{{4}})?|[0-9]{{8}}|[0-9]{{2}}[-/][0-9]{{2}}(?=\x20))(?![0-9])";
    private const string Hour = "(?<hour>[01]?[0-9]|2[0-3])";
    private const string Rest =
        @"(?<minute>[0-5][0-9])(?::|\.|\x20min\x20)(?<second>[0-5][0-9](?:[.,:][0-9]{1,9})?)(?:\s?(?<half>[AaPp]\.?\s?[Mm]\b|μ\.μ))?\.?(?:\x20?(?<offset>[+-](?:0[0-9]|1[0-3]):?[0-5][0-9])\b)?";

    // With dots and no date it could be an IP address, which is never in brackets at the start of a line.
    private const string TimeAlone =
        $@"(?<glue>[^0-9\[\]\x00-\x7f]{{2}}\x20?)?{Hour}(?::|(?<=\[[0-9]+)\.|\.(?=[0-9]{{2}}\.[0-9]{{2}}\x20)){Rest}";

    private const int FirstDigitWithin = 36;
    private const int LongestStamp = 120;

    private static readonly DateTimeFormatInfo[] Orders = [Order("y-M-d"), Order("d-M-y"), Order("M-d-y")];

    private static readonly double[] PowersOfTen = [1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9];

    private DateTimeFormatInfo[] _orders = Orders;
    private Minute? _minute;

    /// <summary>Its dates span several days, and day and month could be either way round.</summary>
    public bool IsAmbiguous { get; private set; }

    /// <summary>
    /// Chooses the order of day, month and year in which these lines are valid and lie closest together.
    /// </summary>
    public void Learn(IEnumerable<string> lines)
    {
        var dates = lines
            .Select(line => Leading().Match(line).Groups["date"].Value)
            .Where(date => date.Length > 0)
            .Distinct()
            .ToList();
        var readings = Orders
            .Select(order =>
                (Order: order, Days: dates.Select(date => ReadDate(date, order)).OfType<DateTime>().ToList())
            )
            .Where(reading => reading.Days.Count > 0)
            .OrderByDescending(reading => reading.Days.Count)
            .ThenBy(reading => reading.Days.Max() - reading.Days.Min())
            .ToList();
        _orders = [.. readings.Select(reading => reading.Order).Union(Orders)];
        IsAmbiguous =
            dates.Count > 1
            && readings.Exists(other => other.Days.Count == dates.Count && !other.Days.SequenceEqual(readings[0].Days));
        _minute = null;
    }

    /// <summary>The time with which a text begins.</summary>
    public LogTime? Read(ReadOnlySpan<char> text)
    {
        // The pattern would take most of the time of reading a large log, so it runs once for each minute.
        if (_minute?.Read(text) is { } time)
            return time;
        if (!text[..Math.Min(text.Length, FirstDigitWithin)].ContainsAnyInRange('0', '9') || !Leading().IsMatch(text))
            return null;

        _minute = ReadMinute(text[..Math.Min(text.Length, LongestStamp)].ToString());
        return _minute.Read(text);
    }

    private static DateTimeFormatInfo Order(string pattern) =>
        new() { ShortDatePattern = pattern, MonthDayPattern = "M-d" };

    private static DateTime? ReadDate(string text, DateTimeFormatInfo order)
    {
        var plain =
            text.Length == 8 && text.All(char.IsAsciiDigit)
                ? $"{text[..4]}-{text[4..6]}-{text[6..]}"
                : Separators().Replace(text, "-");
        var isWhole = plain.Count('-') == 2 || plain.Any(char.IsLetter);
        return isWhole && DateTime.TryParse(plain, order, out var date) && date.Year is > 1000 and < 9000
            ? date.Date
            : null;
    }

    private Minute ReadMinute(string stamp)
    {
        var found = Leading().Match(stamp).Groups;
        int Number(string name) => int.Parse(found[name].ValueSpan, CultureInfo.InvariantCulture);

        var half = found["half"].Success ? found["half"].Value : found["glue"].Value;
        var hour =
            Afternoon().IsMatch(half) ? (Number("hour") % 12) + 12
            : Morning().IsMatch(half) ? Number("hour") % 12
            : Number("hour");

        // Past the first lines, the right order is the one that lands nearest the time before.
        var readings = _orders
            .Select(order => ReadDate(found["date"].Value, order))
            .OfType<DateTime>()
            .Select(DateTime? (day) => day);
        var date = _minute is { HasDate: true, Start.DateTime: var before }
            ? readings.MinBy(day => (day - before.Date)?.Duration())
            : readings.FirstOrDefault();
        var offset =
            date is not null && found["offset"].Value is [var sign, .. var digits]
                ? TimeSpan.Parse($"{sign}{digits[..2]}:{digits[^2..]}".TrimStart('+'), CultureInfo.InvariantCulture)
                : TimeSpan.Zero;
        var start = new DateTimeOffset(
            (date ?? LogTime.NoDate.DateTime).AddMinutes((60 * hour) + Number("minute")),
            offset
        );
        return new(
            stamp[..found["second"].Index],
            stamp[(found["second"].Index + found["second"].Length)..found[0].Length],
            start,
            date is not null
        );
    }

    [GeneratedRegex($"^{Lead}{Pattern}", RegexOptions.ExplicitCapture)]
    private static partial Regex Leading();

    [GeneratedRegex(@"[^0-9A-Za-z]+")]
    private static partial Regex Separators();

    [GeneratedRegex(@"\b[Pp]\.?\s?[Mm]\b|μ\.μ|오후|下午|午後")]
    private static partial Regex Afternoon();

    [GeneratedRegex(@"\b[Aa]\.?\s?[Mm]\b|오전|上午|午前")]
    private static partial Regex Morning();

    /// <summary>The text of a time around its seconds, and the minute that it stands for.</summary>
    private sealed record Minute(string Before, string After, DateTimeOffset Start, bool HasDate)
    {
        /// <summary>Null unless the text begins with a time in this minute.</summary>
        public LogTime? Read(ReadOnlySpan<char> text)
        {
            if (
                !text.StartsWith(Before)
                || text[Before.Length..]
                    is not [>= '0' and <= '5' and var tens, >= '0' and <= '9' and var ones, .. var rest]
            )
            {
                return null;
            }

            var digits = rest is ['.' or ',' or ':', .. var after] ? after[..Math.Min(after.Length, 9)] : [];
            digits = digits.IndexOfAnyExceptInRange('0', '9') is >= 0 and var end ? digits[..end] : digits;
            if (!rest[(digits.IsEmpty ? 0 : digits.Length + 1)..].StartsWith(After))
                return null;

            var fraction = digits.IsEmpty
                ? 0
                : int.Parse(digits, CultureInfo.InvariantCulture) / PowersOfTen[digits.Length];
            return new(
                Start.AddSeconds((10 * (tens - '0')) + (ones - '0') + fraction),
                digits.IsEmpty ? 1000 : 1,
                HasDate
            );
        }
    }
}

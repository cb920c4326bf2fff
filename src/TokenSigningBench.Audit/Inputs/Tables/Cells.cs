using System.Globalization;
using System.Text.RegularExpressions;
using CsvHelper;
using CsvHelper.Configuration;

namespace TokenSigningBench.Audit.Inputs.Tables;

/// <summary>Splits rows into cells, with CsvHelper. A parser is costly to make, so one is fed row after row.</summary>
public sealed partial class Cells : TextReader
{
    public const string AnySeparator = "\t,;|";

    private static readonly Dictionary<char, CsvConfiguration> Dialects = $"{AnySeparator} ".ToDictionary(
        separator => separator,
        separator => new CsvConfiguration(CultureInfo.InvariantCulture)
        {
            Delimiter = $"{separator}",
            BadDataFound = null,
            WhiteSpaceChars = separator == ' ' ? [] : [' '],
            TrimOptions = TrimOptions.Trim,
            IgnoreBlankLines = false,
        }
    );

    private CsvParser? _parser;
    private bool _hasEnded;
    private ReadOnlyMemory<char> _unread;

    /// <param name="separator">
    /// A space stands for a run of them. Null where no header has shown it, and then any will do.
    /// </param>
    public List<string> Split(string row, char? separator)
    {
        var text = separator is null ? OtherSeparator().Replace(row, ",") : row;
        text = text.AsSpan().ContainsAny('{', '[') ? LooseJson().Replace(text, Quote) : text;
        if (_parser?.Delimiter[0] != (separator ?? ','))
            _parser = new(this, Dialects[separator ?? ',']);

        _unread = $"{text}\n".AsMemory();
        var cells = _parser.Read() && _parser.Record is { } record ? record : [""];

        // An open quote has taken the line's end, or a line break was left: the parser is in the middle of a row.
        if (_hasEnded || text.Contains('\n'))
            _parser = null;
        return
        [
            .. cells
                .Where(cell => separator != ' ' || cell.Length > 0)
                .Select(cell => cell.Trim() is ['\'', .. var inner, '\''] ? inner : cell.Trim()),
        ];
    }

    public override int Read(char[] buffer, int index, int count)
    {
        var length = Math.Min(count, _unread.Length);
        _unread.Span[..length].CopyTo(buffer.AsSpan(index));
        (_unread, _hasEnded) = (_unread[length..], length == 0);
        return length;
    }

    private static string Quote(Match cell)
    {
        var json = cell.Groups["json"].Value;
        var plain = json.StartsWith("{\\\"", StringComparison.Ordinal)
            ? json.Replace("\\\"", "\"", StringComparison.Ordinal)
            : json;
        return $"\"{plain.Replace("\"", "\"\"", StringComparison.Ordinal)}\"";
    }

    [GeneratedRegex("[\t;|]")]
    private static partial Regex OtherSeparator();

    // Database clients print JSON bare, or in quotes with its own left alone or behind backslashes. So only brackets
    // can be counted. JSON whose quotes are doubled, as RFC 4180 asks, is left as it is.
    [GeneratedRegex(
        """(?<=^|[\t,;| ])"?(?<json>[{[](?=\\?"[^"])(?>[^][{}]+|(?<open>[{[])|(?<-open>[]}]))*(?:[]}]|$))"?"""
    )]
    private static partial Regex LooseJson();
}

using System.Text;
using System.Text.RegularExpressions;

namespace TokenSigningBench.Audit.Inputs.Tables;

/// <summary>
/// A cursor over a SQL dump. One INSERT may be a line of a gigabyte, and SQL parsers hold a whole statement and know
/// one dialect.
/// </summary>
internal sealed class SqlText(TextReader reader)
{
    // Enough for the head of a statement, with the names of all its columns.
    private const int Lookahead = 1 << 14;

    private readonly char[] _buffer = new char[8 * Lookahead];
    private readonly StringBuilder _taken = new();
    private int _start;
    private int _end;
    private bool _isDrained;

    public long Line { get; private set; } = 1;

    /// <summary>In MySQL a backslash escapes in every string. In standard SQL it is an ordinary character.</summary>
    public bool BackslashEscapes { get; set; }

    public bool IsAtEnd => Ahead.IsEmpty;

    private static InputException CutOff =>
        new("It is cut off: a SQL statement ends early. Export or copy it again, whole.");

    private ReadOnlySpan<char> Ahead
    {
        get
        {
            if (_end - _start < Lookahead && !_isDrained)
            {
                _buffer.AsSpan(_start.._end).CopyTo(_buffer);
                (_start, _end) = (0, _end - _start);
                _end += reader.ReadBlock(_buffer.AsSpan(_end));
                _isDrained = _end < _buffer.Length;
            }

            return _buffer.AsSpan(_start.._end);
        }
    }

    /// <summary>Passes what the pattern matches here, and returns it; null if it does not match.</summary>
    public string? Take(Regex anchored)
    {
        foreach (var match in anchored.EnumerateMatches(Ahead))
        {
            var text = Ahead[..match.Length].ToString();
            _start += text.Length;
            Line += text.Count('\n');
            return text;
        }

        return null;
    }

    /// <summary>Up to and with the first of these characters.</summary>
    public string TakeThrough(string ends)
    {
        _taken.Clear();
        while (!IsAtEnd && (_taken.Length == 0 || !ends.Contains(_taken[^1])))
            Keep(Next());
        return _taken.ToString();
    }

    /// <summary>The members of a list whose opening parenthesis has been passed.</summary>
    public List<SqlValue> TakeList()
    {
        List<SqlValue> values = [];
        string? literal = null;
        var depth = 0;
        _taken.Clear();
        while (depth >= 0)
        {
            var next = Next();
            depth += next switch
            {
                '(' => 1,
                ')' => -1,
                _ => 0,
            };
            if (depth < 0 || (next == ',' && depth == 0))
            {
                values.Add(new(_taken.ToString().Trim(), literal));
                literal = null;
                _taken.Clear();
            }
            else if (next == '\'' || (next == '"' && BackslashEscapes))
            {
                // PostgreSQL marks a string with escapes by an E.
                var text = TakeString(next, BackslashEscapes || _taken is [.., 'E']);
                literal ??= text;
            }
            else if (next == '-' && Ahead is ['-', ..])
            {
                SkipLine();
            }
            else
            {
                Keep(next);
            }
        }

        return values;
    }

    private string TakeString(char quote, bool backslashEscapes)
    {
        var start = _taken.Length;
        for (var next = Next(); next != quote || Ahead.StartsWith(quote); next = Next())
        {
            if (next == '\\' && backslashEscapes)
                Keep(Unescape(Next()));
            else
                Keep(next == quote ? Next() : next);
        }

        var text = _taken.ToString(start, _taken.Length - start);
        _taken.Length = start;
        return text;
    }

    public static char Unescape(char letter) =>
        letter switch
        {
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            _ => letter,
        };

    private void SkipLine()
    {
        while (Next() != '\n') { }
    }

    private char Next()
    {
        var next = Ahead is [var first, ..] ? first : throw CutOff;
        _start++;
        if (next == '\n')
            Line++;
        return next;
    }

    private void Keep(char next)
    {
        if (_taken.Append(next).Length > Limits.ItemBytes)
            throw new InputException(Limits.LineTooLong);
    }
}

/// <param name="Bare">Its text outside quotes: a number, NULL, a cast, or a column's definition.</param>
/// <param name="Literal">Its first string, unescaped.</param>
internal readonly record struct SqlValue(string Bare, string? Literal);

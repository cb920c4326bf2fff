using System.Buffers;
using System.Text.RegularExpressions;

namespace TokenSigningBench.Diagnostics.Privacy;

internal enum SqlKind
{
    Word,

    /// <summary>In brackets, backticks or double quotes. The last may be a string, to MySQL and SQLite.</summary>
    Quoted,

    /// <summary>A literal or a parameter.</summary>
    Value,
    Symbol,
    Comment,
}

/// <param name="Text">Empty for a value or a comment.</param>
/// <param name="IsAmbiguous">
/// Dialects disagree on where it ends, so what follows may be the inside of a string or a comment.
/// </param>
internal readonly record struct SqlToken(SqlKind Kind, string Text, bool IsAmbiguous = false)
{
    public bool Is(string keywordOrSymbol) => string.Equals(Text, keywordOrSymbol, StringComparison.OrdinalIgnoreCase);
}

/// <summary>Splits SQL of an unknown dialect in one pass. Whatever is left open runs to the end of the text.</summary>
internal static partial class SqlLexer
{
    private static readonly SearchValues<char> MayOpenText = SearchValues.Create("'\"`[$*");

    public static IEnumerable<SqlToken> Read(string sql)
    {
        var afterArray = false;
        var at = 0;
        while (at < sql.Length)
        {
            if (char.IsWhiteSpace(sql[at]))
            {
                at++;
                continue;
            }

            var piece = afterArray && sql[at] == '[' ? new Piece(SqlKind.Symbol, 1) : Next(sql.AsSpan(at));
            var text = piece.Kind is SqlKind.Value or SqlKind.Comment ? "" : sql.Substring(at, piece.Length);
            var token = new SqlToken(piece.Kind, text, piece.IsAmbiguous);
            yield return token;
            afterArray = token.Is("ARRAY");
            at += piece.Length;
        }
    }

    private static Piece Next(ReadOnlySpan<char> rest) =>
        rest switch
        {
            ['\'', ..] => InQuotes(rest, SqlKind.Value),
            ['"' or '`', ..] => InQuotes(rest, SqlKind.Quoted),
            ['[', ..] => InBrackets(rest),
            ['-', '-', ..] or ['#', ' ', ..] => LineComment(rest),
            ['/', '*', ..] => BlockComment(rest),
            ['$', ..] => Dollar(rest),
            // PostgreSQL's JSON operators. Any other # may start a comment of MySQL's, and // one of Snowflake's.
            ['#', '>', ' ', '\'', '{', ..] or ['#', '>', '>', ' ', '\'', '{', ..] => new(SqlKind.Symbol, 1),
            ['#', ..] or ['/', '/', ..] => new(SqlKind.Symbol, 1, IsAmbiguous: true),
            [':', ':', ..] => new(SqlKind.Symbol, 2),
            ['@' or ':' or '?', ..] => new(SqlKind.Value, LengthOf(Parameter(), rest)),
            [>= '0' and <= '9', ..] or ['.', >= '0' and <= '9', ..] => new(SqlKind.Value, LengthOf(Number(), rest)),
            _ when rest[0] == '_' || char.IsLetter(rest[0]) => WordOrPrefixedString(rest),
            _ => new(SqlKind.Symbol, 1),
        };

    private static Piece WordOrPrefixedString(ReadOnlySpan<char> rest)
    {
        var length = LengthOf(Word(), rest);
        if (rest[length..] is not ['\'', ..] || !StringPrefix().IsMatch(rest[..length]))
            return new(SqlKind.Word, length);

        // Oracle's q'[…]' may hold bare quotes.
        var body = InQuotes(rest[length..], SqlKind.Value);
        return new(SqlKind.Value, length + body.Length, body.IsAmbiguous || rest[length - 1] is 'q' or 'Q');
    }

    private static Piece InQuotes(ReadOnlySpan<char> rest, SqlKind kind)
    {
        var quote = rest[0];

        // Three quotes open a string of Spanner's that may hold bare ones.
        var ambiguous = rest.Length > 2 && rest[1] == quote && rest[2] == quote;
        for (var at = 1; at < rest.Length; at++)
        {
            var next = at + 1 < rest.Length ? rest[at + 1] : ' ';
            if (rest[at] == '\\' && next == quote)
            {
                // An escaped quote to MySQL, and the end of the string to the standard, as in ESCAPE '\'.
                ambiguous = true;
                var seemsToEnd = rest[(at + 2)..] is [] or [' ' or '\r' or '\n' or ',' or ')' or ';', ..];
                if (!seemsToEnd)
                    at++;
            }
            else if ((rest[at] == '\\' || rest[at] == quote) && next == rest[at])
            {
                at++;
            }
            else if (rest[at] == quote)
            {
                // A letter straight after the quote is a value that was pasted in unescaped: 'O'Brien'.
                return new(kind, at + 1, ambiguous || char.IsLetter(next));
            }
        }

        return new(SqlKind.Value, rest.Length, IsAmbiguous: true);
    }

    // A name to SQL Server and SQLite, and a subscript, which may hold strings, to PostgreSQL.
    private static Piece InBrackets(ReadOnlySpan<char> rest)
    {
        var length = LengthOf(BracketedName(), rest);
        return length > 0 ? new(SqlKind.Quoted, length) : new(SqlKind.Symbol, 1, IsAmbiguous: true);
    }

    private static Piece LineComment(ReadOnlySpan<char> rest)
    {
        var end = rest.IndexOf('\n');
        var line = end < 0 ? rest : rest[..end];

        // MySQL needs a space after --, only MySQL knows #, and only some dialects end a comment at a lone carriage
        // return.
        var mayBeCode = !line.StartsWith("-- ", StringComparison.Ordinal) && line.ContainsAny(MayOpenText);
        return new(SqlKind.Comment, line.Length, mayBeCode || line.TrimEnd('\r').Contains('\r'));
    }

    private static Piece BlockComment(ReadOnlySpan<char> rest)
    {
        var length = LengthThrough(rest, 2, "*/");

        // Comments nest in PostgreSQL and SQL Server only, and MySQL runs what is in /*! */.
        var inside = rest[2..length];
        return new(SqlKind.Comment, length, inside.Contains("/*", StringComparison.Ordinal) || inside is ['!', ..]);
    }

    private static Piece Dollar(ReadOnlySpan<char> rest)
    {
        var tag = rest[..LengthOf(DollarTag(), rest)];
        return new(SqlKind.Value, tag.IsEmpty ? LengthOf(Parameter(), rest) : LengthThrough(rest, tag.Length, tag));
    }

    private static int LengthThrough(ReadOnlySpan<char> rest, int from, ReadOnlySpan<char> closer)
    {
        var found = rest[from..].IndexOf(closer);
        return found < 0 ? rest.Length : from + found + closer.Length;
    }

    private static int LengthOf(Regex anchored, ReadOnlySpan<char> rest)
    {
        var matches = anchored.EnumerateMatches(rest);
        return matches.MoveNext() ? matches.Current.Length : 0;
    }

    [GeneratedRegex(@"^.[\w$]*")]
    private static partial Regex Word();

    [GeneratedRegex(@"^.@?\w*")]
    private static partial Regex Parameter();

    [GeneratedRegex(@"^[0-9.]+(?:[eE][-+][0-9])?\w*")]
    private static partial Regex Number();

    [GeneratedRegex(@"^(?:[NEXBRQ]|NQ|_\w+)$", RegexOptions.IgnoreCase)]
    private static partial Regex StringPrefix();

    [GeneratedRegex(@"^\[[\w .]{0,128}\](?!\])")]
    private static partial Regex BracketedName();

    [GeneratedRegex(@"^\$(?![0-9])[\w\u0080-\uFFFF]*\$")]
    private static partial Regex DollarTag();

    private readonly record struct Piece(SqlKind Kind, int Length, bool IsAmbiguous = false);
}

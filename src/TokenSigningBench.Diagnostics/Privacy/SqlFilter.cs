namespace TokenSigningBench.Diagnostics.Privacy;

/// <summary>The columns that a statement filters on, which tell which index it needs.</summary>
internal static class SqlFilter
{
    private const int MostColumns = 3;

    private static readonly HashSet<string> Comparisons = WordSet.Of("= < > ! LIKE ILIKE IN IS BETWEEN");
    private static readonly HashSet<string> Openers = WordSet.Of("WHERE AND OR NOT");

    /// <summary>Such as <c> WHERE Email = … AND upper(Name) = …</c>, or nothing if it has no WHERE.</summary>
    /// <param name="room">Columns that would make it longer than this are left out.</param>
    public static string Write(List<SqlToken> statement, SqlTables names, int room)
    {
        if (!names.HasWhere)
            return "";

        var clause = "";
        var conditions =
            from at in Enumerable.Range(0, statement.Count).SkipWhile(at => !statement[at].Is("WHERE"))
            where statement[at].Kind == SqlKind.Word && Openers.Contains(statement[at].Text)
            let condition = Condition(statement, names, at + 1)
            where condition is not null
            select (Opener: statement[at].Is("OR") ? "OR" : "AND", Text: condition);
        foreach (var (opener, text) in conditions.DistinctBy(condition => condition.Text).Take(MostColumns))
        {
            var longer = $"{clause} {(clause.Length == 0 ? "WHERE" : opener)} {text}";
            clause = longer.Length <= room ? longer : clause;
        }

        return clause.Length > 0 ? clause : " WHERE …";
    }

    // A column, or a function of one, and then a comparison.
    private static string? Condition(List<SqlToken> statement, SqlTables names, int at)
    {
        while (names.Is(at, "("))
            at++;
        var function = names.Is(at + 1, "(") && statement[at].Kind == SqlKind.Word ? names.NameAt(at, out _) : null;
        var start = function is null ? at : at + 2;
        if (names.NameAt(start, out var end) is null)
            return null;

        var next = function is not null && names.Is(end, ")") ? end + 1 : end;
        if (
            next + 1 >= statement.Count
            || !Comparisons.Contains(statement[next].Text)
            || (function is not null && next == end)
        )
        {
            return null;
        }

        // To MySQL and SQLite, a word alone in double quotes may be a string. Then a column would follow it, and no
        // value.
        var column = statement[end - 1].Text;
        var isBeforeValue = statement.Skip(next + 1).Take(2).Any(token => token.Kind == SqlKind.Value);
        if (column[0] == '"' && end == start + 1 && !(isBeforeValue && statement[next + 1].Kind != SqlKind.Word))
            return null;

        var twoPart = statement[next + 1].Text is "=" or ">" ? statement[next + 1].Text : "";
        var name = column.Trim('"', '`', '[', ']');
        return $"{(function is null ? name : $"{function}({name})")} "
            + $"{statement[next].Text.ToUpperInvariant()}{twoPart} …";
    }
}

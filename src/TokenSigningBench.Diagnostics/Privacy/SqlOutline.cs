namespace TokenSigningBench.Diagnostics.Privacy;

/// <summary>Writes a command as one line, from our own keywords and the names of its tables or its procedure.</summary>
internal static class SqlOutline
{
    private const int MaxLength = 160;
    private const int FilterLength = 60;
    private const string Unknown = "SQL …";

    private static readonly HashSet<string> Verbs = WordSet.Of("SELECT INSERT UPDATE DELETE MERGE EXEC EXECUTE CALL");

    // A verb may follow these in one statement, as SQL Server needs no semicolons. After GRANT or CREATE it is not the
    // statement's.
    private static readonly HashSet<string> Preambles = WordSet.Of("WITH SET DECLARE BEGIN IF USE { (");

    private static readonly HashSet<string> OtherVerbs = WordSet.Of(
        "ALTER ANALYZE BEGIN COMMIT COPY CREATE DECLARE DISCARD DO DROP END EXPLAIN GRANT LOCK PRAGMA "
            + "RELEASE REVOKE ROLLBACK SAVE SAVEPOINT SET SHOW START TRUNCATE USE VACUUM WAITFOR WITH"
    );

    private static readonly HashSet<string> Modifiers = WordSet.Of(
        "INTO FROM OR IGNORE REPLACE ABORT FAIL ROLLBACK ONLY LOW_PRIORITY"
    );

    public static string Write(string sql)
    {
        string? preamble = null;
        foreach (var statement in Statements(sql).Where(statement => statement.Count > 0))
        {
            if (FindVerb(statement) is { } verb)
                return Describe(statement, verb);
            preamble ??= DescribeOther(statement);
        }

        return preamble ?? Unknown;
    }

    // Nothing after an ambiguous token can be trusted not to be a secret.
    private static IEnumerable<List<SqlToken>> Statements(string sql)
    {
        List<SqlToken> statement = [];
        foreach (var token in SqlLexer.Read(sql).TakeWhile(token => !token.IsAmbiguous))
        {
            if (token.Is(";"))
            {
                yield return statement;
                statement = [];
            }
            else if (token.Kind != SqlKind.Comment)
            {
                statement.Add(token);
            }
        }

        yield return statement;
    }

    private static int? FindVerb(List<SqlToken> statement)
    {
        // Anywhere else, REPLACE is the function.
        if (Verbs.Contains(statement[0].Text) || statement[0].Is("REPLACE"))
            return 0;
        if (!Preambles.Contains(statement[0].Text))
            return null;

        var depth = 0;
        var outermost = statement.TakeWhile(token => token.Is("(")).Count();
        for (var at = 0; at < statement.Count; at++)
        {
            if (statement[at].Is("("))
                depth++;
            else if (statement[at].Is(")"))
                depth--;
            else if (depth == outermost && Verbs.Contains(statement[at].Text))
                return at;
        }

        return null;
    }

    private static string Describe(List<SqlToken> statement, int verbAt)
    {
        var tables = new SqlTables(statement);
        var verb = statement[verbAt].Text.ToUpperInvariant();
        var locks = statement.Zip(statement.Skip(1)).Any(pair => pair.First.Is("FOR") && pair.Second.Is("UPDATE"));
        var where = SqlFilter.Write(statement, tables, FilterLength) + (locks ? " FOR UPDATE" : "");
        if (verb == "SELECT")
            return Select(tables.Main(), where);
        if (tables.NameAt(TargetAt(statement, verbAt), out _) is not { } name)
            return $"{verb} …";

        return verb switch
        {
            "INSERT" or "REPLACE" or "MERGE" => $"{verb} INTO {name} …",
            "UPDATE" => $"UPDATE {tables.Resolve(name)} SET …{where}",
            "DELETE" => $"DELETE FROM {tables.Resolve(name)}{where}",
            _ => $"{verb} {name} …",
        };
    }

    private static int TargetAt(List<SqlToken> statement, int verbAt)
    {
        var at = statement[(verbAt + 1)..] switch
        {
            // EXEC @result = procedure
            [{ Kind: SqlKind.Value }, { Text: "=" }, ..] => verbAt + 3,
            [var top, { Text: "(" }, _, { Text: ")" }, ..] when top.Is("TOP") => verbAt + 5,
            _ => verbAt + 1,
        };
        return at + statement.Skip(at).TakeWhile(token => Modifiers.Contains(token.Text)).Count();
    }

    private static string Select(List<string> tables, string where)
    {
        const string MoreTables = " JOIN …";
        if (tables.Count == 0)
            return "SELECT …";

        var line = $"SELECT … FROM {tables[0]}";
        foreach (var join in tables.Skip(1).Select(table => $" JOIN {table}"))
        {
            if (line.Length + join.Length + MoreTables.Length + where.Length > MaxLength)
                return line + MoreTables + where;
            line += join;
        }

        return line + where;
    }

    private static string? DescribeOther(List<SqlToken> statement)
    {
        if (OtherVerbs.TryGetValue(statement[0].Text, out var verb))
            return statement.Count == 1 ? verb : $"{verb} …";

        // With CommandType.StoredProcedure the text is the procedure's name alone.
        var procedure = new SqlTables(statement).NameAt(0, out var end);
        var mayBeString = statement is [{ Text: ['"', ..] }];
        return end == statement.Count && !mayBeString ? $"EXEC {procedure} …" : null;
    }
}

using System.Text.RegularExpressions;

namespace TokenSigningBench.Diagnostics.Privacy;

/// <summary>The tables that one statement reads. A name counts only where no dialect allows a string.</summary>
internal sealed partial class SqlTables
{
    // Two names of this length and the keywords between them would not fit a line.
    private const int LongName = 60;

    private static readonly HashSet<string> Keywords = WordSet.Of(
        "AS CROSS FROM FULL GROUP INNER JOIN LATERAL LEFT LIMIT ON "
            + "ORDER RIGHT SELECT SET UNION USING VALUES WHERE WITH"
    );

    private readonly List<SqlToken> _tokens;
    private readonly List<Table> _tables = [];
    private readonly HashSet<string> _expressions = new(StringComparer.OrdinalIgnoreCase);

    public SqlTables(List<SqlToken> statement)
    {
        _tokens = statement;
        Stack<Scope> outer = [];
        var scope = new Scope(isMain: true);
        for (var at = 0; at < _tokens.Count; at++)
        {
            if (Is(at, "("))
            {
                outer.Push(scope);
                scope = new Scope(scope.IsMain && OpensTable(at));
            }
            else if (Is(at, ")") && outer.Count > 0)
            {
                scope = outer.Pop();
            }
            else if (_tokens[at].Kind == SqlKind.Word && !Is(at - 1, "."))
            {
                ReadKeyword(at, scope);
            }
        }
    }

    public bool HasWhere { get; private set; }

    /// <summary>
    /// The tables of the outer query, with those it derives; or, if it has none, those of its subqueries.
    /// </summary>
    public List<string> Main()
    {
        var real = _tables.FindAll(table => !_expressions.Contains(table.Name));
        var main = real.Exists(table => table.IsMain) ? real.FindAll(table => table.IsMain) : real;
        return [.. main.Select(table => table.Name).Distinct()];
    }

    /// <summary>The table behind a name: SQL Server updates and deletes by alias.</summary>
    public string Resolve(string name) => _tables.Find(table => table.IsMain && table.Alias == name)?.Name ?? name;

    /// <summary>The name, with its schema, that starts at a token; null if none does.</summary>
    public string? NameAt(int at, out int end)
    {
        end = at;
        if (!IsName(at))
            return null;

        // At most server.database.schema.table.
        end++;
        while (end - at < 7 && Is(end, ".") && IsName(end + 1))
            end += 2;
        var name = string.Concat(_tokens[at..end].Select(token => token.Text));
        return name.Length > LongName ? _tokens[end - 1].Text : name;
    }

    public bool Is(int at, string text) => at >= 0 && at < _tokens.Count && _tokens[at].Is(text);

    private void ReadKeyword(int at, Scope scope)
    {
        switch (_tokens[at].Text.ToUpperInvariant())
        {
            case "SELECT" or "UPDATE" or "DELETE":
                scope.AwaitsFrom = true;
                break;

            // A string may follow any other FROM: TRIM(… FROM …), IS DISTINCT FROM …, FOR SYSTEM_TIME FROM ….
            case "FROM" when scope.AwaitsFrom && !Is(at - 1, "DISTINCT"):
                // SQL Server has DELETE FROM alias FROM table.
                scope.AwaitsFrom = Is(at - 1, "DELETE") && Is(at + 2, "FROM");
                ReadTables(at + 1, scope);
                break;
            case "JOIN":
                ReadTables(at + 1, scope);
                break;
            case "WHERE":
                HasWhere = true;
                break;
            case "WITH" or "RECURSIVE" when NameAt(at + 1, out _) is { } first:
                _expressions.Add(first);
                break;
            case "AS" when Is(at + 1, "(") && NameAt(at - 1, out _) is { } later:
                _expressions.Add(later);
                break;
        }
    }

    private void ReadTables(int at, Scope scope)
    {
        while (NameAt(at, out at) is { } name)
        {
            if (Is(at, "AS"))
                at++;
            _tables.Add(new(name, NameAt(at, out at), scope.IsMain));
            if (!Is(at++, ","))
                return;
        }
    }

    private bool OpensTable(int at) =>
        at == 0
        || _tokens[at - 1].Text.ToUpperInvariant()
            is "FROM"
                or "JOIN"
                or "LATERAL"
                or "APPLY"
                or "AS"
                or "UNION"
                or "ALL"
                or "(";

    private bool IsName(int at) =>
        at >= 0
        && at < _tokens.Count
        && _tokens[at].Kind is SqlKind.Word or SqlKind.Quoted
        && !Keywords.Contains(_tokens[at].Text)
        && PlainName().IsMatch(_tokens[at].Text);

    [GeneratedRegex("""^["`\[]?[\p{L}_][\w$ .-]{0,63}["`\]]?\z""")]
    private static partial Regex PlainName();

    private sealed record Table(string Name, string? Alias, bool IsMain);

    /// <summary>The inside of one pair of parentheses.</summary>
    private sealed class Scope(bool isMain)
    {
        public bool IsMain => isMain;

        public bool AwaitsFrom { get; set; }
    }
}

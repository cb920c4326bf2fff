using TokenSigningBench.Diagnostics.Privacy;

namespace TokenSigningBench.Tests.Diagnostics.Privacy;

public sealed class RedactionTests
{
    private const string Secret = "hunter2";

    // What a value may hold that would end a string or a comment, or start a clause, if it were misread.
    private static readonly string[] Fragments =
    [
        .. "' '' \" \\ \\\\ ` [ ] ( ) ; , -- /* */ # $$ $x$ . é".Split(' '),
        " ",
        "\n",
        "\r",
        Secret,
        $" FROM {Secret} ",
        $" JOIN {Secret} ",
        $" JOIN \"{Secret}\" ",
        $"; UPDATE {Secret} ",
        $") SELECT 1 FROM {Secret} ",
    ];

    // Each writes a value as some dialect would, with its own escapes.
    private static readonly Func<string, string>[] Literals =
    [
        text => $"'{text.Replace("'", "''")}'",
        text => $"N'{text.Replace("'", "''")}'",
        text => $"'{Backslashed(text, "'")}'",
        text => $"E'{Backslashed(text, "'")}'",
        text => $"_utf8mb4'{Backslashed(text, "'")}'",
        text => $"\"{text.Replace("\"", "\"\"")}\"",
        text => $"\"{Backslashed(text, "\"")}\"",
        text => $"$${text.Replace("$", "")}$$",
        text => $"$tag${text}$tag$",
        text => $"q'!{text}!'",
        text => $"ARRAY['{text.Replace("'", "''")}']",
        text => $"tags['{text.Replace("'", "''")}']",
        text => $"1 /*{text.Replace("*/", "* /")} */",
        text => $"1 /* /* */{text.Replace("*", "")} */",
        text => $"1 -- {text.Replace("\n", "")}\n",
        text => $"1 -- \r'{text.Replace("'", "''")}'",
        text => $"1--'{Backslashed(text, "'")}'",
        text => $"1 #{text.Replace("\n", "")}\n",
        text => $"1 # '{text.Replace("'", "''")}'\n",
        _ => $"\"{Secret}\"",
        _ => $"@{Secret}",
        _ => "73737373",
        _ => "-7.3737373e+5",
        _ => "0x73737373",
        _ => "X'73737373'",
    ];

    private static readonly string[] Statements =
    [
        "SELECT ?, ? FROM Users u JOIN Roles r ON r.Name = ? WHERE u.Name IN (?, ?) ORDER BY ?, ?",
        "SELECT ?",
        "SELECT TRIM(BOTH ? FROM ?), a IS DISTINCT FROM ?, SUBSTRING(? FROM ?) FROM Users",
        "SELECT * FROM Users FOR SYSTEM_TIME FROM ? TO ?",
        "SELECT * FROM find(?, ?) JOIN (VALUES (?), (?)) v ON v.a = ?",
        "SELECT * FROM Users INTO OUTFILE ?",
        "WITH recent AS (SELECT ? FROM Logins WHERE a = ?) SELECT ? FROM recent",
        "SET NOCOUNT ON; DECLARE @a text = ?; INSERT INTO Tokens VALUES (?, ?); SELECT ?",
        "UPDATE Users SET a = ?, b = ? WHERE c = ? RETURNING ?, ?",
        "DELETE FROM Tokens WHERE a = ?",
        "EXEC CheckUser ?, ?",
        "EXEC (?)",
        "CALL check_user(?)",
        "CREATE USER ? IDENTIFIED BY ?",
        "REVOKE SELECT ON Users FROM ?",
        "COPY Users FROM ?",
        "PRAGMA key = ?",
    ];

    [Theory]
    [InlineData(
        "SELECT \"o\".\"Id\"\nFROM \"Orders\" AS \"o\"\nWHERE \"o\".\"User\" = @p0",
        "SELECT … FROM \"Orders\" WHERE User = …"
    )]
    [InlineData(
        "-- tag's note\n\nselect * from auth.users u left join `roles` r on r.id = 1",
        "SELECT … FROM auth.users JOIN `roles`"
    )]
    [InlineData(
        "SELECT 1 FROM (SELECT TOP(1) * FROM [dbo].[Clients] AS [c] WHERE 1 = 1) AS [t] LEFT JOIN [Scopes] AS [s] ON 1 = 1",
        "SELECT … FROM [dbo].[Clients] JOIN [Scopes] WHERE …"
    )]
    [InlineData("SELECT (SELECT COUNT(*) FROM Orders) FROM Users u, Roles r", "SELECT … FROM Users JOIN Roles")]
    [InlineData(
        "SELECT EXISTS (SELECT 1 FROM Users WHERE Name LIKE @p ESCAPE '\\')",
        "SELECT … FROM Users WHERE Name LIKE …"
    )]
    [InlineData("SELECT data #>> '{a,b}', ARRAY['x']::text[] FROM docs", "SELECT … FROM docs")]
    [InlineData(
        "WITH a AS (SELECT * FROM Logins), b AS (SELECT 1) SELECT * FROM a JOIN b ON 1 = 1",
        "SELECT … FROM Logins"
    )]
    [InlineData("(SELECT a FROM Users) UNION (SELECT a FROM Users)", "SELECT … FROM Users")]
    [InlineData("SELECT pg_sleep(0.4)", "SELECT …")]
    [InlineData(
        "SET IMPLICIT_TRANSACTIONS OFF;\nSET NOCOUNT ON;\nINSERT INTO [Tokens] ([Id]) VALUES (@p0);",
        "INSERT INTO [Tokens] …"
    )]
    [InlineData("SET NOCOUNT ON MERGE [Tokens] USING (VALUES (@p0)) AS i (Id) ON 1=0", "MERGE INTO [Tokens] …")]
    [InlineData("insert or replace into Keys values ('a')", "INSERT INTO Keys …")]
    [InlineData(
        "UPDATE \"Users\" SET \"Stamp\" = @p0 WHERE \"Id\" = @p1 RETURNING 1;",
        "UPDATE \"Users\" SET … WHERE Id = …"
    )]
    [InlineData("UPDATE [t] SET [t].[Status] = N'revoked' FROM [Tokens] AS [t]", "UPDATE [Tokens] SET …")]
    [InlineData("DELETE FROM [t] FROM [Tokens] AS [t] WHERE [t].[Id] = 1", "DELETE FROM [Tokens] WHERE Id = …")]
    [InlineData(
        "SELECT 1 FROM u WHERE upper(u.Email) = 'A' OR u.Age >= 3 FOR UPDATE",
        "SELECT … FROM u WHERE upper(Email) = … OR Age >= … FOR UPDATE"
    )]
    [InlineData("SELECT 1 FROM u WHERE \"alice\" = Name", "SELECT … FROM u WHERE …")]
    [InlineData("DELETE TOP(@p) FROM Grants", "DELETE FROM Grants")]
    [InlineData("EXEC @result = dbo.CheckUser N'alice'", "EXEC dbo.CheckUser …")]
    [InlineData("{ call check_user(?) }", "CALL check_user …")]
    [InlineData("[dbo].[GetUser]", "EXEC [dbo].[GetUser] …")]
    [InlineData("PRAGMA key = 'secret'", "PRAGMA …")]
    [InlineData("commit", "COMMIT")]
    [InlineData("SELECT 'O'Brien FROM Cork' FROM Users", "SELECT …")]
    [InlineData("SELECT 'left open FROM Users", "SELECT …")]
    [InlineData("SELECT * FROM \"left open", "SELECT …")]
    [InlineData("{\"find\": \"users\"}", "SQL …")]
    [InlineData("", "SQL …")]
    public void A_statement_keeps_its_verb_and_its_tables(string sql, string line) =>
        Assert.Equal(line, Redaction.Sql(sql));

    [Fact]
    public void Joins_that_do_not_fit_the_line_are_left_out()
    {
        var joins = string.Concat(Enumerable.Range(1, 9).Select(number => $" JOIN ClientProperties{number} ON 1 = 1"));

        Assert.Equal(
            "SELECT … FROM Clients JOIN ClientProperties1 JOIN ClientProperties2 JOIN ClientProperties3 JOIN ClientProperties4 JOIN ClientProperties5 JOIN … WHERE …",
            Redaction.Sql($"SELECT * FROM Clients{joins} WHERE 1 = 1")
        );
    }

    [Fact]
    public void No_literal_or_comment_of_any_dialect_is_printed_even_when_the_text_is_cut_short()
    {
        var random = new Random(20260114);
        for (var i = 0; i < 30_000; i++)
        {
            var parts = Pick(random, Statements).Split('?');
            var whole =
                parts[0] + string.Concat(parts.Skip(1).Select(part => Pick(random, Literals)(Value(random)) + part));
            var sql = i % 4 == 0 ? whole[..random.Next(whole.Length)] : whole;

            var line = Redaction.Sql(sql);

            Assert.False(
                line.Contains("hun") || line.Contains("737") || line.Contains('\n') || line.Length > 100,
                $"{sql}\ngave {line}"
            );
            Assert.DoesNotContain(Secret, Redaction.SqlShape(sql), StringComparison.OrdinalIgnoreCase);
        }
    }

    // Anything worse than linear would not finish.
    [Theory]
    [InlineData("(")]
    [InlineData("'")]
    [InlineData("\\'")]
    [InlineData("[")]
    [InlineData("/*")]
    [InlineData("$a ")]
    [InlineData("a.")]
    [InlineData("1,")]
    [InlineData("t,")]
    [InlineData(" JOIN t")]
    [InlineData("; SET a")]
    public void A_megabyte_of_one_thing_gives_a_short_line(string unit)
    {
        var sql = "SELECT a FROM Users JOIN " + string.Concat(Enumerable.Repeat(unit, 1_000_000 / unit.Length));

        Assert.Matches("^SELECT … FROM Users.{0,20}$", Redaction.Sql(sql));
        Assert.NotEqual(Redaction.SqlShape("SELECT a FROM Users"), Redaction.SqlShape(sql));
    }

    [Theory]
    [InlineData("a = 1", "a=-2.5e+3")]
    [InlineData("a = @__id_0", "A = $1 -- note")]
    [InlineData("a = :one AND b = TRUE", "a = ? AND b = false")]
    [InlineData("a = 'x' AND b = 1", "a = N'O''Brien' AND b = 0x1F")]
    [InlineData("a = 'x' AND b = 1", "a = 'O\\'Brien' AND b = 2")]
    [InlineData("a = 'x' AND b = 1", "a = 'DOMAIN\\' AND b = 2")]
    [InlineData("a = \"alice\"", "a = $q$bob$q$")]
    [InlineData("a IN (1)", "a IN (\"x\", \"y\", @p3)")]
    public void Statements_that_differ_only_in_values_have_one_shape(string first, string second) =>
        Assert.Equal(
            Redaction.SqlShape($"SELECT * FROM t WHERE {first}"),
            Redaction.SqlShape($"SELECT * FROM t WHERE {second}")
        );

    [Theory]
    [InlineData("a = 1", "b = 1")]
    [InlineData("a = 1", "a > 1")]
    [InlineData("\"a\" = 1", "\"b\" = 1")]
    [InlineData("a = \"t\".\"b\"", "a = \"t\".\"c\"")]
    [InlineData("a IS NULL", "a IS NOT NULL")]
    [InlineData("a LIKE @p ESCAPE '\\' AND b = 1", "a LIKE @p ESCAPE '\\' AND c = 1")]
    public void Different_statements_on_one_table_have_different_shapes(string first, string second) =>
        Assert.NotEqual(
            Redaction.SqlShape($"SELECT * FROM t WHERE {first}"),
            Redaction.SqlShape($"SELECT * FROM t WHERE {second}")
        );

    [Theory]
    [InlineData("/Identity/Account/Login", "/Identity/Account/Login")]
    [InlineData("/connect/authorize/callback?code=abc/def", "/connect/authorize/callback")]
    [InlineData("/.well-known/openid-configuration/jwks", "/.well-known/openid-configuration/jwks")]
    [InlineData("/api/entitlements", "/api/entitlements")]
    [InlineData("/api/v2/GetUserRoles/alice#top", "/api/v2/…")]
    [InlineData("/api/users/alice/roles", "/api/users/…/roles")]
    [InlineData("/api/users/admin", "/api/users/…")]
    [InlineData("/api/42/alice/roles", "/api/…/roles")]
    [InlineData("/keys/signing/0f3a9c/sign", "/keys/…/sign")]
    [InlineData("/72f988bf-86f1-41af-91ab-2d7cd011db47/oauth2/v2.0/token", "/…/oauth2/v2.0/token")]
    [InlineData("/alice@example.com", "/…")]
    [InlineData("/xKqTzRwPbN", "/…")]
    [InlineData("/login;jsessionid=abc", "/…")]
    [InlineData("/api/api/api/api/api/api/api/api/api/api", "/api/api/api/api/api/api/api/api/…")]
    [InlineData("", "/")]
    public void A_path_keeps_only_known_words(string path, string kept) => Assert.Equal(kept, Redaction.Path(path));

    [Theory]
    [InlineData("vault.example.com:8200", "vault.example.com:8200")]
    [InlineData("alice:p@ss@example.com", "example.com")]
    [InlineData("[::1]:5001", "[::1]:5001")]
    [InlineData("example.com?user=alice@corp", "…")]
    [InlineData("alice:password", "…")]
    public void A_url_keeps_its_host_and_port(string authority, string kept) =>
        Assert.Equal($"{kept}/v1/transit/sign/…", Redaction.Url(authority, "/v1/transit/sign/main?token=abc"));

    [Fact]
    public void No_name_id_or_token_in_a_url_is_printed()
    {
        var random = new Random(20260114);
        string[] words = ["api", "v1", "users", "roles", "sign", "orders"];
        for (var i = 0; i < 2_000; i++)
        {
            var name = "zq" + random.GetString("abcdefghijklmnopqrstuvwxyz", 6);
            var token = "zq" + random.GetString("abcXYZ0189-_.%=", 20) + random.Next(10);
            var rest = random.GetItems<string>([.. words, name, token, $"{name}@example.com"], random.Next(10));
            var path = $"/{Pick(random, [.. words, token])}/orders/{string.Join('/', rest)}?{name}=/{token}";

            Assert.DoesNotContain("zq", Redaction.Url($"{name}:{token}@example.com", path));
        }
    }

    private static T Pick<T>(Random random, T[] choices) => choices[random.Next(choices.Length)];

    private static string Value(Random random) => string.Concat(random.GetItems(Fragments, random.Next(6)));

    private static string Backslashed(string text, string quote) =>
        text.Replace("\\", "\\\\").Replace(quote, "\\" + quote);
}

using System.Security.Cryptography;
using System.Text;

namespace TokenSigningBench.Diagnostics.Privacy;

/// <summary>Reduces a command to what stays the same from one execution to the next.</summary>
internal static class SqlFingerprint
{
    private const string Value = "?";

    // Past an ambiguous token the shape may hold part of a literal, so only its hash is kept.
    public static string Of(string sql) =>
        Convert.ToHexString(SHA256.HashData(Encoding.UTF8.GetBytes(string.Join(' ', Shape(sql)))));

    private static List<string> Shape(string sql)
    {
        var tokens = SqlLexer.Read(sql).Where(token => token.Kind != SqlKind.Comment).ToList();
        List<string> shape = [];
        for (var at = 0; at < tokens.Count; at++)
        {
            var qualifies = at + 1 < tokens.Count && tokens[at + 1].Is(".");
            var text = tokens[at].Kind == SqlKind.Word ? tokens[at].Text.ToUpperInvariant() : tokens[at].Text;
            var isString = text is ['"', ..] && !qualifies && ExpectsValue(shape);
            if (tokens[at].Kind == SqlKind.Value || isString || text is "TRUE" or "FALSE" or "NULL")
                AddValue(shape);
            else
                shape.Add(text);
        }

        return shape;
    }

    // Where double quotes more likely hold a string of MySQL's or SQLite's than a column.
    private static bool ExpectsValue(List<string> shape) =>
        shape is [.., "=" or "<" or ">" or "LIKE"] or [.., "IN" or "VALUES", "("] or [.., "(", Value, ","];

    // A sign is part of its number, and a list of values is the same list at any length.
    private static void AddValue(List<string> shape)
    {
        if (shape is [.., "=" or "<" or ">" or "(" or ",", "-"])
            shape.RemoveAt(shape.Count - 1);

        if (shape is [.., Value, ","])
            shape.RemoveAt(shape.Count - 1);
        else
            shape.Add(Value);
    }
}

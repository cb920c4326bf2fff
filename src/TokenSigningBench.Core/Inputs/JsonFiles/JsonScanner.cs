using System.Text;
using System.Text.Json;
using System.Text.RegularExpressions;
using TokenSigningBench.Core.Inputs.TextFiles;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Inputs.JsonFiles;

/// <summary>Walks JSON, reading the objects that it knows and searching the strings of the rest.</summary>
internal sealed partial class JsonScanner : IInputFormat
{
    // The shortest thing that we read is an LDAP hash.
    private const int ShortestFind = 34;

    // Each failed start costs a pass over the rest of the text.
    private const int MostFailedStarts = 20;

    // A realm's other long lists hold certificates that are not the realm's.
    private static readonly string[] SkippedLists = ["clients", "groups", "roles", "clientScopes", "identityProviders"];

    public bool Recognises(InputStream input) => StartsLikeJson(input.FirstText);

    public void Read(InputStream input, InputContents contents)
    {
        using var text = new StreamReader(input);
        JsonChunks.Read(text, Visit);

        void Visit(JsonElement value, string? list)
        {
            if (!SkippedLists.Contains(list))
                Walk(value, contents, input.Depth);
        }
    }

    /// <summary>Reads each JSON value that stands in the text, and returns the text without them.</summary>
    public static string ScanEmbedded(string text, InputContents contents, int depth)
    {
        if (!Start().IsMatch(text))
            return text;

        // The regex counts characters and the parser bytes, so the place is kept in both.
        var utf8 = Encoding.UTF8.GetBytes(text);
        var rest = new StringBuilder();
        var (position, offset, failures) = (0, 0, 0);
        while (failures < MostFailedStarts && Start().Match(text, position) is { Success: true } start)
        {
            var before = text.AsSpan(position..start.Index);
            offset += Encoding.UTF8.GetByteCount(before);
            try
            {
                var reader = new Utf8JsonReader(utf8.AsSpan(offset), JsonChunks.Lenient);
                Walk(JsonElement.ParseValue(ref reader), contents, depth);
                position = start.Index + Encoding.UTF8.GetCharCount(utf8, offset, (int)reader.BytesConsumed);
                offset += (int)reader.BytesConsumed;
                rest.Append(before).Append(TextScanner.Blank(text.AsSpan(start.Index..position)));
            }
            catch (JsonException error)
            {
                // Half a realm would give wrong counts with no warning, so a file that is itself JSON must be whole.
                if (position == 0 && depth == 0 && StartsLikeJson(text))
                    throw JsonChunks.Explain(error, utf8.AsSpan(offset), new(JsonChunks.Lenient));
                rest.Append(before).Append(text[start.Index]);
                (position, offset, failures) = (start.Index + 1, offset + 1, failures + 1);
            }
        }

        return rest.Append(text.AsSpan(position)).ToString();
    }

    private static bool StartsLikeJson(string text) =>
        Start().Match(text) is { Success: true } start && string.IsNullOrWhiteSpace(Comment().Replace(text[..start.Index], ""));

    public static void Walk(JsonElement value, InputContents contents, int depth)
    {
        switch (value.ValueKind)
        {
            case JsonValueKind.Array:
                foreach (var item in value.EnumerateArray())
                    Walk(item, contents, depth);
                break;
            case JsonValueKind.Object when !RealmReader.TryRead(value, contents) && !JsonKeyReader.TryRead(value, contents):
                foreach (var member in value.EnumerateObject())
                    WalkMember(member, contents, depth);
                break;
            case JsonValueKind.String when value.Text() is { Length: >= ShortestFind } text:
                TextScanner.Scan(text, contents, depth + 1);
                break;
        }
    }

    private static void WalkMember(JsonProperty member, InputContents contents, int depth)
    {
        var name = member.SafeName();

        // A refresh token is often under another key, or encrypted, and is no part of a login's signing.
        if (name is "refresh_token")
            return;
        if (name is "jwks_uri")
            contents.Fail("It is a discovery document, which holds no keys. Give the JWKS at its jwks_uri, or the issuer's URL.");
        if (HashField().IsMatch(name) && member.Value.ValueKind is JsonValueKind.String or JsonValueKind.Null)
        {
            if (!Hashes.HashFormats.Count(member.Value.Text() ?? "", contents))
                contents.AddUnread(null);
            return;
        }

        Walk(member.Value, contents, depth);
    }

    // An array, an object, or a string that holds an escaped object.
    [GeneratedRegex(
        """\"\{\\|\[\s{0,200}(?:(?://[^\n]*|/\*.{0,500}?\*/)\s{0,200}){0,5}[\[{"]|\{\s{0,200}(?:(?://[^\n]*|/\*.{0,500}?\*/)\s{0,200}){0,5}(?:"|\z)""",
        RegexOptions.Singleline
    )]
    private static partial Regex Start();

    [GeneratedRegex(@"//[^\n]*")]
    private static partial Regex Comment();

    [GeneratedRegex("^password_?hash$", RegexOptions.IgnoreCase)]
    private static partial Regex HashField();
}

using System.Text;
using System.Text.Json;
using System.Text.RegularExpressions;
using TokenSigningBench.Audit.Inputs.Tables;
using TokenSigningBench.Audit.Inputs.TextFiles;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Audit.Inputs.JsonFiles;

/// <summary>Walks JSON, reading the objects that it knows and searching the strings of the rest.</summary>
public sealed partial class JsonScanner : IInputFormat
{
    // The shortest thing that we read is an LDAP hash, but for those that begin with their scheme in braces.
    private const int ShortestFind = 34;

    // Each failed start costs a pass over the rest of the text.
    private const int MostFailedStarts = 20;

    /// <summary>A small input may have other text after its JSON, and comes to <see cref="ScanEmbedded"/>.</summary>
    public bool Recognises(InputStream input) => !input.IsSmall && StartsLikeJson(input.FirstText);

    public void Read(InputStream input, InputContents contents)
    {
        using var text = new StreamReader(input);
        Read(text, contents, input.Depth);
    }

    public static void Read(TextReader text, InputContents contents, int depth)
    {
        JsonChunks.Read(text, Visit);

        void Visit(JsonElement value, string? list)
        {
            if (!contents.RealmLists.TryAdd(value, list))
                Walk(value, contents, depth);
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

    public static bool StartsLikeJson(string text) =>
        Start().Match(text) is { Success: true } start
        && string.IsNullOrWhiteSpace(Comment().Replace(text[..start.Index], ""));

    /// <param name="isMember">
    /// It is the value of another object's member, as a section of settings is and a table's row is not.
    /// </param>
    public static void Walk(JsonElement value, InputContents contents, int depth, bool isMember = false)
    {
        switch (value.ValueKind)
        {
            case JsonValueKind.Array:
                foreach (var item in value.EnumerateArray())
                    Walk(item, contents, depth);
                break;
            case JsonValueKind.Object
                when !RealmReader.TryRead(value, contents) && !JsonKeyReader.TryRead(value, contents):
                var isRow = TryReadRow(value, contents, depth, isMember);
                foreach (var member in value.EnumerateObject().Where(member => !isRow || !IsCell(member)))
                    WalkMember(member, contents, depth);
                break;
            case JsonValueKind.String
                when value.Text() is { } text && (text.Length >= ShortestFind || text.StartsWith('{')):
                TextScanner.Scan(text, contents, depth + 1);
                break;
        }
    }

    private static bool TryReadRow(JsonElement json, InputContents contents, int depth, bool isMember)
    {
        var members = json.EnumerateObject().Where(IsCell).ToList();
        var columns = members.ConvertAll(member => Columns.Of(member.SafeName()));
        if (!columns.Exists(Columns.IsTelling))
            return false;

        var row = new Row(
            columns,
            members.ConvertAll(member =>
                member.Value.ValueKind == JsonValueKind.Object ? member.Value.GetRawText() : member.Value.Text() ?? ""
            )
        );
        RowReader.ReadItems(row, contents, depth);

        // A section of settings may have a certificate's or a database's password, which is no user's hash.
        var isSetting = isMember && !members.Exists(member => HashField().IsMatch(member.SafeName()));
        if (RowReader.Read(row, contents) == RowOutcome.Unread && !isSetting)
            contents.AddUnread(1, []);
        return true;
    }

    // Some exports unpack the JSON in Keycloak's two columns.
    private static bool IsCell(JsonProperty member) =>
        member.Value.ValueKind is not (JsonValueKind.Object or JsonValueKind.Array)
        || JsonColumn().IsMatch(member.SafeName());

    private static void WalkMember(JsonProperty member, InputContents contents, int depth)
    {
        var name = member.SafeName();

        // A refresh token is often under another key, or encrypted, and is no part of a login's signing.
        if (name is "refresh_token")
            return;

        // kubectl keeps a second copy of the whole resource here.
        if (name is "kubectl.kubernetes.io/last-applied-configuration")
            return;
        if (name is "jwks_uri")
        {
            contents.Fail(
                "It is a discovery document, which holds no keys. Give the JWKS at its jwks_uri, or the issuer's URL."
            );
        }
        Walk(member.Value, contents, depth, isMember: true);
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

    [GeneratedRegex("^(?:secret|credential)_?data$", RegexOptions.IgnoreCase)]
    private static partial Regex JsonColumn();
}

using System.Globalization;
using System.Text.Json;

namespace TokenSigningBench.Common.Text;

/// <summary>Reads JSON of unknown shape. What is absent or of another type is null, never an exception.</summary>
public static class JsonMembers
{
    /// <summary>.NET's serialisers change the case of names, so an exact match is only preferred.</summary>
    public static JsonElement Member(this JsonElement element, string name, bool anyCase = false)
    {
        if (element.ValueKind != JsonValueKind.Object)
            return default;
        var exact = Safely(
            (element, name),
            static json => json.element.TryGetProperty(json.name, out var value) ? value : default
        );
        return exact.ValueKind == JsonValueKind.Undefined && anyCase ? InAnyCase(element, name) : exact;
    }

    public static string? Text(this JsonElement element, string name, bool anyCase = false) =>
        element.Member(name, anyCase).Text();

    /// <summary>A scalar as text. Keycloak wraps each setting in an array, so that is unwrapped.</summary>
    public static string? Text(this JsonElement value) =>
        value.ValueKind switch
        {
            JsonValueKind.String => Safely(value, static text => text.GetString()),
            JsonValueKind.Number or JsonValueKind.True or JsonValueKind.False => value.GetRawText(),
            JsonValueKind.Array when value.GetArrayLength() > 0 => value[0].Text(),
            _ => null,
        };

    public static int? Number(this JsonElement element, string name) =>
        int.TryParse(element.Text(name), CultureInfo.InvariantCulture, out var number) ? number : null;

    /// <summary>An array's items; a lone value counts as one, as PowerShell writes it so.</summary>
    public static IEnumerable<JsonElement> Items(this JsonElement value) =>
        value.ValueKind switch
        {
            JsonValueKind.Array => value.EnumerateArray(),
            JsonValueKind.Undefined or JsonValueKind.Null => [],
            _ => [value],
        };

    /// <summary>An object that is given as itself, or as a string of JSON.</summary>
    public static JsonElement Nested(this JsonElement value) =>
        value.ValueKind == JsonValueKind.String
            ? Safely(value, static text => JsonElement.Parse(text.GetString()!))
            : value;

    /// <summary>An undefined element if the text is not JSON.</summary>
    public static JsonElement ParseOrNothing(string text) => Safely(text, static json => JsonElement.Parse(json));

    public static string SafeName(this JsonProperty member) => Safely(member, static each => each.Name) ?? "";

    private static JsonElement InAnyCase(JsonElement element, string name) =>
        element
            .EnumerateObject()
            .FirstOrDefault(member => member.SafeName().Equals(name, StringComparison.OrdinalIgnoreCase))
            .Value;

    // A string that is not valid Unicode throws only when it is read. A large export comes here too often for closures.
    private static T? Safely<TSource, T>(TSource source, Func<TSource, T?> read)
    {
        try
        {
            return read(source);
        }
        catch (Exception error) when (error is InvalidOperationException or JsonException or ArgumentException)
        {
            return default;
        }
    }
}

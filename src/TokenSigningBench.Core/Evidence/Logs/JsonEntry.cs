using System.Text.Json;
using System.Text.RegularExpressions;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Evidence.Logs;

/// <summary>
/// One JSON object on a line: the console logger's, Serilog's compact and full formats, NLog's, JBoss's and Elastic's.
/// Serilog.Formatting.Compact.Reader reads only one of these.
/// </summary>
internal static partial class JsonEntry
{
    /// <summary>Null if the line is not whole JSON, or has no message.</summary>
    public static LogEntry? Read(long number, string line)
    {
        try
        {
            using var document = JsonDocument.Parse(line);
            return document.RootElement.ValueKind == JsonValueKind.Object ? Read(number, document.RootElement) : null;
        }
        catch (JsonException)
        {
            return null;
        }
    }

    private static LogEntry? Read(long number, JsonElement entry)
    {
        var properties = entry.Member("Properties") is { ValueKind: JsonValueKind.Object } nested ? nested : entry;
        var message =
            First(entry, "Message", "@m", "RenderedMessage", "message") ?? Render(First(entry, "@mt", "MessageTemplate"), properties);
        var time = LogTime.AtStartOf(First(entry, "@t", "Timestamp", "timestamp", "@timestamp", "time"));
        var category = First(entry, "Category", "loggerName", "logger", "log.logger") ?? properties.Text("SourceContext");
        if (message is null || (time is null && category is null))
            return null;

        var scopes = entry.Member("Scopes").Items().Select(scope => scope.Text("RequestId"));
        return new(number, time, $"{category}[0]", message)
        {
            RequestId = properties.Text("RequestId") ?? scopes.FirstOrDefault(id => id is not null),
        };
    }

    private static string? First(JsonElement entry, params ReadOnlySpan<string> names)
    {
        foreach (var name in names)
        {
            if (entry.Text(name) is { } text)
                return text;
        }

        return null;
    }

    // Older hosting logs put the whole message in one property.
    private static string? Render(string? template, JsonElement properties) =>
        template is not null && (template.StartsWith('{') || LogMessages.MayHaveEvent(template))
            ? Hole()
                .Replace(
                    template,
                    hole =>
                        properties.Member(hole.Groups[1].Value) is { ValueKind: not JsonValueKind.Null } value ? value.Text() ?? "" : "-"
                )
            : template;

    [GeneratedRegex(@"\{[@$]?(\w+)(?:[,:][^{}]*)?\}")]
    private static partial Regex Hole();
}

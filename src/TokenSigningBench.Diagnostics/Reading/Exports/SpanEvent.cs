using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Reading.Exports;

/// <summary>What a span says happened in it, as a log would have written it.</summary>
internal sealed record SpanEvent(Level Level, string? Source, string Text)
{
    public static SpanEvent Of(string name, Attributes attributes)
    {
        if (attributes.Find("kc.eventError") is { } error)
            return new(Level.Warning, "org.keycloak.events", $"type=\"{name}\", error=\"{error}\"");

        var (type, message, stack) = (
            attributes.Find("exception.type"),
            attributes.Find("exception.message"),
            attributes.Find("exception.stacktrace")
        );
        if ((type ?? message ?? stack) is null)
            return new(Level.Information, null, name);

        // .NET and Java begin a stack trace with the type and the message.
        var isWhole = stack?.StartsWith(type ?? "", StringComparison.Ordinal) == true;
        return new(Level.Error, null, isWhole ? stack! : $"{type ?? "Exception"}: {message}\n{stack}".TrimEnd());
    }
}

namespace TokenSigningBench.Diagnostics.Reading.Logs;

/// <summary>The catalogue of the ways in which one log's entries begin.</summary>
internal sealed class EntryFormats
{
    public EntryFormats() => Access = new(Clock);

    public LogClock Clock { get; } = new();

    public AccessEntry Access { get; }

    /// <summary>Settles the order of dates and the unit of times, from the log's first lines.</summary>
    public void Learn(IReadOnlyList<string> head)
    {
        Clock.Learn(head);
        Access.Learn(head.Select(line => IsJson(line) ? FieldEntry.FromJson(0, line, Clock)?.Text ?? "" : line));
    }

    /// <summary>Null unless the line begins an entry.</summary>
    public LogEntry? Read(long number, string line)
    {
        if (!IsJson(line))
        {
            return Access.Read(number, line)
                ?? TextEntry.Begin(number, line.TrimStart(), Clock)
                ?? FieldEntry.FromLogfmt(number, line, Clock);
        }

        // Keycloak's console has its access log's lines as messages.
        var entry = FieldEntry.FromJson(number, line, Clock);
        return entry is { Event: null } ? Access.Read(number, entry.Text) ?? entry : entry;
    }

    private static bool IsJson(string line) =>
        line.StartsWith("{\"", StringComparison.Ordinal) || line.StartsWith("{ \"", StringComparison.Ordinal);
}

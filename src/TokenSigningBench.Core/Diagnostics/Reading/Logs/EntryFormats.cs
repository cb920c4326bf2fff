namespace TokenSigningBench.Core.Diagnostics.Reading.Logs;

/// <summary>The catalogue of the ways in which a log's entry begins.</summary>
internal sealed class EntryFormats(LogClock clock)
{
    private readonly AccessEntry _access = new(clock);

    public static bool Begins(string line, LogClock clock) => new EntryFormats(clock).Read(0, line) is not null;

    public static LogTime? TimeIn(string line, LogClock clock) => new EntryFormats(clock).Read(0, line)?.Time;

    /// <summary>Null unless the line begins an entry.</summary>
    public LogEntry? Read(long number, string line) =>
        line.StartsWith("{\"", StringComparison.Ordinal) || line.StartsWith("{ \"", StringComparison.Ordinal)
            ? FieldEntry.FromJson(number, line, clock)
            : _access.Read(number, line) ?? TextEntry.Begin(number, line.TrimStart(), clock) ?? FieldEntry.FromLogfmt(number, line, clock);
}

using TokenSigningBench.Core.Diagnostics.Model;
using TokenSigningBench.Core.Inputs;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Diagnostics.Reading.Logs;

/// <summary>Counts a log's exceptions by what they are and where they were thrown.</summary>
internal sealed class ExceptionTally
{
    private const int MostKinds = 500;
    private const int MostUnknownListed = 10;

    private readonly Dictionary<(KnownException? Known, string? Type, string? Place), Tally> _tallies = [];

    // A failing server logs the same exception over and over, and reading one is slow.
    private readonly Dictionary<string, LoggedException?> _read = [];

    public bool HasFound => _tallies.Count > 0;

    public int? PoolSize { get; private set; }

    /// <summary>The waits that they show.</summary>
    public IEnumerable<Clue> Clues =>
        from tally in _tallies.Values
        where tally.Longest.Span is not null
        orderby tally.Count descending
        let span = tally.Longest.Span
        let wait = span.Ms > 0 ? $", after {(tally.Count > 1 ? "up to " : "")}{Format.Time(span.Ms)}" : ""
        let times = tally.Count > 1 ? $". That happened {Format.Whole(tally.Count)} times" : ""
        select new Clue(span with { ShownAt = $"line {tally.FirstLine}" }, $"The log shows {tally.Longest.Known?.Meaning}{times}{wait}")
        {
            IsException = true,
            Fix = tally.Longest.Known?.Fix,
        };

    public LoggedException? Look(LogEntry entry)
    {
        if (!LoggedException.MayBeIn(entry.Text))
            return null;

        var body =
            entry.Text.IndexOf('\n', StringComparison.Ordinal) is > 0 and var end
            && LoggedException.MayBeIn(entry.Text[end..])
            && !LoggedException.MayBeIn(entry.Text[..end])
                ? entry.Text[end..]
                : entry.Text;
        if (_read.Count == MostKinds)
            _read.Clear();
        if (!_read.TryGetValue(body, out var found))
            _read[body] = found = LoggedException.In(body);
        if (found is null)
            return null;

        var key = (found.Known, found.Known is null ? found.Type : null, found.Known?.FindingId is null ? found.Place : null);
        if (_tallies.TryGetValue(key, out var tally))
            _tallies[key] = new(found.Span?.Ms > tally.Longest.Span?.Ms ? found : tally.Longest, tally.FirstLine, tally.Count + 1);
        else if (_tallies.Count < MostKinds || found.Known is not null)
            _tallies[key] = new(found, entry.Line, 1);
        PoolSize ??= found.PoolSize;
        return found;
    }

    /// <summary>Those that are no wait: errors of keys, and what we do not know.</summary>
    public List<LoggedError> Errors(string source)
    {
        string See(Tally tally) =>
            $"See line {tally.FirstLine}{(tally.Count > 1 ? $" and {Format.Count(tally.Count - 1, "other line")}" : "")} of {source}.";

        // Beside an exception, a stack with no type is the rest of it.
        var hasTyped = _tallies.Keys.Any(key => key.Type != LoggedException.NoType);
        var unknown = _tallies
            .Values.Where(tally => tally.Longest.Known is null && !(hasTyped && tally.Longest.Type == LoggedException.NoType))
            .OrderByDescending(tally => tally.Count)
            .ToList();
        var known =
            from tally in _tallies.Values
            let error = tally.Longest.Known
            where error?.FindingId is not null
            select new LoggedError(error.FindingId ?? "", $"{error.Meaning} {See(tally)}", error.Fix ?? "");
        var listed = unknown
            .Take(MostUnknownListed)
            .Select(tally => new LoggedError(
                LoggedError.Unknown,
                $"We do not know this exception, which occurs {(tally.Count == 1 ? "once" : $"{Format.Whole(tally.Count)} times")}. {See(tally)}",
                "Read its message there. If it comes with slow or failed logins, start at that method."
            )
            {
                Subject = tally.Longest.Place is { } place ? $"{tally.Longest.Type}, from {place}" : tally.Longest.Type,
            });
        LoggedError[] more =
            unknown.Count > MostUnknownListed
                ?
                [
                    new(
                        LoggedError.Unknown,
                        $"{source} has {Format.Count(unknown.Count - MostUnknownListed, "rarer exception")} that we do not know.",
                        "Give a shorter part of it."
                    ),
                ]
                : [];
        return [.. known, .. listed, .. more];
    }

    private sealed record Tally(LoggedException Longest, long FirstLine, long Count);
}

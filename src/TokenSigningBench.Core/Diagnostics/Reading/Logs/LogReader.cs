using System.Text.RegularExpressions;
using TokenSigningBench.Core.Diagnostics.Model;
using TokenSigningBench.Core.Diagnostics.Privacy;
using TokenSigningBench.Core.Files;
using TokenSigningBench.Core.Inputs;
using TokenSigningBench.Core.Inputs.Hashes;
using TokenSigningBench.Core.Inputs.JsonFiles;
using TokenSigningBench.Core.Inputs.Tables;
using TokenSigningBench.Core.Inputs.TextFiles;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Diagnostics.Reading.Logs;

/// <summary>A server's log, a few lines of one, or a pasted exception.</summary>
internal sealed partial class LogReader(LoginEndpoints endpoints) : IInputFormat
{
    // A banner or a pasted heading is no reason for doubt.
    private const int FewLines = 5;

    public bool Recognises(InputStream input)
    {
        using var text = input.PeekText();
        var lines = Lines.Read(text, null, skip: () => { }).Take(LogLines.HeadLines);
        var entries = new LogEntries(new(), _ => { }).Read(lines).ToList();
        var exceptions = new ExceptionTally();
        if (entries.Exists(entry => entry.Event is not (null or Unreadable) || exceptions.Look(entry) is not null))
            return true;

        // A log that was truncated while it was open begins with NUL bytes, and no other format has a first line this long.
        if (
            !input.IsSmall
            && !input.Head.Contains((byte)'\n')
            && !JsonScanner.StartsLikeJson(input.FirstText)
            && !new SqlDumpReader().Recognises(input)
        )
        {
            return true;
        }

        // The rows of a table of users may begin with a time too.
        var headed = entries.FindAll(entry => entry.Time is not null || entry.Category is not null);
        return headed.Count >= 2 && !headed.Exists(entry => HashFormats.Find(entry.Text).Any()) && !new TextTableReader().Recognises(input);
    }

    public void Read(InputStream input, InputContents contents)
    {
        var (clock, exceptions, repeats, users, skipped) = (
            new LogClock(),
            new ExceptionTally(),
            new RepeatedEntries(),
            new UserNames(),
            new SkippedLines()
        );
        var entries = new LogEntries(clock, skipped.Add);
        var log = new LogTrace(endpoints);
        var (read, events, untimed) = (0L, 0L, 0L);
        using var text = new StreamReader(input, bufferSize: 65_536);
        foreach (
            var entry in entries
                .Read(Lines.Read(text, contents, skip: () => skipped.Add(entries.LineCount + 1)))
                .ReadAhead()
                .Where(entry => !repeats.IsRepeat(entry))
        )
        {
            read++;
            users.Add(entry.User ?? UserNames.In(entry.Text));
            events += entry.Event is null ? 0 : 1;
            untimed += entry is { Event: not null, Time: null } && LooksLikeTime().IsMatch(LogMessages.Before(entry.Text)) ? 1 : 0;
            if (entry.Event is Unreadable)
                skipped.Add(entry.Line);
            else
                log.Add(exceptions.Look(entry) is { } exception ? entry with { Exception = exception } : entry);
        }

        if (read == 0)
            throw new InputException(Limits.LineTooLong);

        var isException = exceptions.HasFound && !log.ShowsTime;
        var coverage = new Coverage(contents.Name)
        {
            LostLines = skipped.Count,
            Notes = clock.IsAmbiguous
                ? ["Its dates could be read with day and month either way round. The order that puts them closest together was taken."]
                : [],
        }
            .WithDoubt(input.IsCutOff(), $"{contents.Name} is cut off, so this is from its first part only.")
            .WithDoubt(
                Coverage.IsMuch(untimed, events),
                $"The times of {Format.Count(untimed, "line")} could not be read, so a slow hour may be hidden."
            )
            .WithDoubt(
                !isException && skipped.Count > FewLines && Coverage.IsMuch(skipped.Count, entries.LineCount),
                $"{Format.Whole(skipped.Count)} of the log's {Format.Whole(entries.LineCount)} lines could not be read."
            );
        var trace = log.Finish(coverage);
        trace = trace with
        {
            Clues = [.. exceptions.Clues, .. trace.Clues],
            HasExceptions = exceptions.HasFound,
            Pool = new(exceptions.PoolSize, null),
        };
        if (!isException)
            contents.AddUnread(skipped.Count, skipped.First.Order());

        // Beside a start-up error or a key's, the gaps between a few lines tell nothing.
        var errors = exceptions.Errors(contents.Name);
        var showsNothingElse = errors.Count > 0 && !exceptions.Clues.Any() && !log.ShowsWork && trace.Coverage.Doubts.Count == 0;
        var holds = isException ? "an exception" : $"a log of {Format.Count(entries.LineCount, "line")}";
        contents.Recorded = new(holds, showsNothingElse ? null : trace) { Errors = errors, Users = users };
        FindKeysAndTokens(input, contents);
    }

    [GeneratedRegex(@"^[^\n]{0,40}?(?:[0-9](?:[\W_]{1,2}|[hm] ?)[0-9]{2}(?:[\W_]{1,2}|[hm] ?)[0-9]{2}|\b[0-9]{10,17}\b)")]
    private static partial Regex LooksLikeTime();

    private static void FindKeysAndTokens(InputStream input, InputContents contents)
    {
        if (!input.IsSmall)
        {
            contents.Note($"A log of more than {Format.Bytes(Limits.ItemBytes)} is not searched for keys and tokens.");
            return;
        }

        using var text = input.PeekText();
        contents.Try(() => TextScanner.Scan(text.ReadToEnd(), contents, depth: 1));
    }

    private sealed class SkippedLines
    {
        private const int Kept = 20;

        public long Count { get; private set; }
        public List<long> First { get; } = [];

        public void Add(long line)
        {
            // Lines are skipped on both sides of the reading ahead.
            lock (First)
            {
                if (++Count <= Kept)
                    First.Add(line);
            }
        }
    }
}

using System.Text.RegularExpressions;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Audit.Inputs.Hashes;
using TokenSigningBench.Audit.Inputs.JsonFiles;
using TokenSigningBench.Audit.Inputs.Tables;
using TokenSigningBench.Audit.Inputs.TextFiles;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Diagnostics.Counting;
using TokenSigningBench.Diagnostics.Model;
using TokenSigningBench.Diagnostics.Privacy;

namespace TokenSigningBench.Diagnostics.Reading.Logs;

/// <summary>Servers' logs, a few lines of one, or a pasted message.</summary>
internal sealed partial class LogReader(Recordings recordings, MessageReader messages) : IInputFormat
{
    // A banner or a pasted heading is no reason for doubt.
    private const int FewLines = 5;

    private readonly Dictionary<EvidenceKind, Tally> _tallies = [];
    private readonly List<(EvidenceKind Kind, string Name, LogFile Log, long LostLines)> _files = [];
    private readonly RepeatedEntries _repeats = new();
    private readonly LogWriter _writer = new();
    private readonly ThreadDumps _dumps = new();
    private readonly List<string> _dumped = [];

    public bool Recognises(InputStream input)
    {
        using var text = input.PeekText();
        var lines = Lines.Read(text, null, skip: () => { }).Take(LogLines.HeadLines).ToList();
        var dumps = new ThreadDumps();
        var entries = new LogEntries(new(), messages, dumps, _ => { }).Read(lines).ToList();
        if (
            dumps.Count > 0
            || input.FirstText.Contains("\"threadDump\"", StringComparison.Ordinal)
            || entries.Exists(entry =>
                entry.Event is not (null or Unreadable) || (entry.MayTell && MessageReader.HasException(entry.Text))
            )
        )
        {
            return true;
        }

        // A log that was truncated while it was open begins with NUL bytes, and no other format has a first line this
        // long.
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
        var told = entries.FindAll(entry => entry.MayTell);
        var isPasted = told.Count > 0 && (told.Exists(IsPlainlyMessage) || !lines.Exists(KeyMaterial().IsMatch));
        return (
                headed.Count >= 2
                || (isPasted && !(JsonScanner.StartsLikeJson(input.FirstText) && told.TrueForAll(IsBare)))
            )
            && !entries.Exists(entry => HashFormats.Find(entry.Text).Any())
            && (lines.Count == told.Count || !new TextTableReader().Recognises(input));
    }

    public IEnumerable<Evidence> ToEvidence() =>
        _dumped.Count == 0
            ? OfLogs()
            :
            [
                new(EvidenceKind.Threads, _dumped) { Sightings = [.. _dumps.Sightings()], Server = _dumps.Server },
                .. OfLogs(),
            ];

    private IEnumerable<Evidence> OfLogs() =>
        from tally in _tallies
        let files = _files.FindAll(file => file.Kind == tally.Key)
        where tally.Value.Sources.Count > 0
        select tally.Value.ToEvidence() with
        {
            LostLines = files.Sum(file => file.LostLines),
            Sightings =
            [
                .. files
                    .SelectMany(file => file.Log.Loose.ToSpans(file.Name))
                    .Select(span => new Sighting(SightingKind.LooseWork, span)),
            ],
            Gaps = files is [var only] ? only.Log.Gaps : [],
            Traits = _writer.Traits,
            Server = _writer.Server,
        };

    public void Read(InputStream input, InputContents contents)
    {
        var (formats, skipped) = (new EntryFormats(), new SkippedLines());
        var entries = new LogEntries(formats, messages, _dumps, skipped.Add);
        var dumpsBefore = _dumps.Count;
        var log = new LogFile(contents.Name, recordings, kind => TallyOf(kind, contents.Name));
        var (read, events, untimed) = (0L, 0L, 0L);
        _repeats.NextFile();
        using var text = new StreamReader(input, bufferSize: 65_536);
        foreach (var entry in entries.Read(Lines.Read(text, contents, skip: () => skipped.Add(entries.LineCount + 1))))
        {
            read++;
            if (_repeats.IsRepeat(entry))
                continue;

            recordings.Users.Add(entry.User ?? UserNames.In(entry.Text));
            _writer.See(entry);
            events += entry.Event is null ? 0 : 1;
            untimed +=
                entry is { Event: not null, Time: null } && LooksLikeTime().IsMatch(LogMessages.Before(entry.Text))
                    ? 1
                    : 0;
            if (entry.Event is Unreadable)
                skipped.Add(entry.Line);
            else
                log.Add(entry);
        }

        if (_dumps.Count > dumpsBefore)
        {
            _dumped.Add(contents.Name);
            contents.Recording = Format.Count(_dumps.Count - dumpsBefore, "thread dump");

            // Each begins with a line that has only its time.
            if (read <= _dumps.Count - dumpsBefore)
                return;
        }

        if (read == 0)
            throw new InputException(Limits.LineTooLong);

        log.Close();

        // Around a pasted message there is whatever was on the screen.
        var lostLines = events == 0 && log.Gaps.Count == 0 ? 0 : skipped.Count;
        (bool Holds, Caveat Caveat)[] caveats =
        [
            (input.IsCutOff(), new(CaveatKind.CutOff, contents.Name)),
            (untimed > Criteria.Tolerated * events, new(CaveatKind.UnreadTimes, contents.Name, untimed)),
            (
                lostLines > Math.Max(FewLines, Criteria.Tolerated * entries.LineCount),
                new(CaveatKind.UnreadLines, contents.Name, lostLines, entries.LineCount)
            ),
            (formats.Access.DoubtfulUnit is not null, new(CaveatKind.UnitInDoubt, formats.Access.DoubtfulUnit)),
            (formats.Clock.IsAmbiguous, new(CaveatKind.DatesAmbiguous, contents.Name)),
            (log.Overlapping > 0, new(CaveatKind.Overlapping, Count: log.Overlapping)),
        ];
        TallyOf(log.Kind, contents.Name)
            .Caveats.AddRange(caveats.Where(each => each.Holds).Select(each => each.Caveat));
        _files.Add((log.Kind, contents.Name, log, lostLines));
        contents.AddUnread(lostLines, lostLines > 0 ? skipped.First.Order() : []);
        contents.Recording = $"a log of {Format.Count(entries.LineCount, "line")}";
        FindKeysAndTokens(input, contents);
    }

    private static bool IsBare(LogEntry entry) => entry is { Level: null, Time: null };

    private bool IsPlainlyMessage(LogEntry entry) =>
        TextEntry.Split(entry) is var (level, said)
        && (level > Level.Information || messages.Read(level, null, said)?.Message.Known is not null);

    private Tally TallyOf(EvidenceKind kind, string source)
    {
        var tally = _tallies.GetValueOrDefault(kind) ?? (_tallies[kind] = new(kind, recordings.Steps));
        tally.Sources.Add(source);
        return tally;
    }

    [GeneratedRegex(@"[\w+/-]{40}")]
    private static partial Regex KeyMaterial();

    [GeneratedRegex(
        @"^[^\n]{0,40}?(?:[0-9](?:[\W_]{1,2}|[hm] ?)[0-9]{2}(?:[\W_]{1,2}|[hm] ?)[0-9]{2}|\b[0-9]{10,17}\b)"
    )]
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
